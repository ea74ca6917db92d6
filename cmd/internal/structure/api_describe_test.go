package structure

// Packages described as their users see them. A type goes by its public name
// wherever it is declared, so moving one behind an alias changes no line.

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// These limit a member's use, so it may lose them but not gain them.
const (
	promoted  = "promoted " // a literal cannot set the field
	onPointer = "pointer "  // a value lacks the method
)

type describer struct {
	api   api
	names map[*types.TypeName]string
}

// describeAPI describes the exported names. Of several for one type, it uses the one that was promised as the type's.
func describeAPI(packages []*types.Package, promised api) api {
	d := describer{api{}, map[*types.TypeName]string{}}
	var exported []types.Object
	for _, p := range packages {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				exported = append(exported, object)
			}
		}
	}
	for _, object := range exported {
		named, _ := types.Unalias(object.Type()).(*types.Named)
		if _, isType := object.(*types.TypeName); !isType || named == nil || named.TypeArgs() != nil || !ours(named.Obj()) {
			continue
		}
		if d.names[named.Obj()] == "" || strings.HasPrefix(promised[fullName(object)], "type") {
			d.names[named.Obj()] = fullName(object)
		}
	}
	for _, object := range exported {
		d.object(object)
	}
	return d.api
}

func ours(object types.Object) bool {
	return object.Pkg() != nil && strings.HasPrefix(object.Pkg().Path(), module)
}

func fullName(object types.Object) string {
	if object.Pkg() == nil {
		return object.Name()
	}
	return strings.TrimPrefix(object.Pkg().Path(), module) + "." + object.Name()
}

func (d describer) object(object types.Object) {
	name, spelled := fullName(object), d.spell(object.Type())
	switch object := object.(type) {
	case *types.Const:
		d.api[name] = "const " + spelled + " = " + object.Val().ExactString()
	case *types.Var:
		d.api[name] = "var " + spelled
	case *types.Func:
		d.api[name] = spelled
	case *types.TypeName:
		if spelled == name {
			d.namedType(name, types.Unalias(object.Type()).(*types.Named))
		} else {
			d.api[name] = "alias of " + spelled
		}
	}
}

func (d describer) namedType(name string, t *types.Named) {
	kind := "type" + d.typeParams(t.TypeParams()) + " "
	switch under := t.Underlying().(type) {
	case *types.Interface:
		// The methods are in one line, as one more would break whoever implements it.
		d.api[name] = kind + d.spell(under)
		return
	case *types.Struct:
		d.api[name] = kind + "struct"
		d.fields(name, t)
	default:
		d.api[name] = kind + d.spell(under)
	}
	if types.Comparable(t) {
		d.api[name+" =="] = "comparable"
	}
	d.methods(name, onPointer, types.NewPointer(t))
	d.methods(name, "", t)
}

func (d describer) methods(owner, limit string, t types.Type) {
	for method := range types.NewMethodSet(t).Methods() {
		if method.Obj().Exported() {
			d.api[owner+"."+method.Obj().Name()] = limit + "method" + d.signature(method.Type().(*types.Signature))
		}
	}
}

// fields describes the exported ones that a selector reaches, through embedded structs too.
func (d describer) fields(owner string, t *types.Named) {
	structs := []*types.Struct{t.Underlying().(*types.Struct)}
	for n := 0; n < len(structs); n++ {
		s, limit := structs[n], ""
		if n > 0 {
			limit = promoted
		}
		for i := range s.NumFields() {
			field := s.Field(i)
			if reached, _, _ := types.LookupFieldOrMethod(t, true, nil, field.Name()); reached == field && field.Exported() {
				d.api[owner+"."+field.Name()] = limit + "field " + d.field(s, i)
			}
			inner := field.Type().Underlying()
			if pointer, ok := inner.(*types.Pointer); ok {
				inner = pointer.Elem().Underlying()
			}
			if inner, ok := inner.(*types.Struct); ok && field.Embedded() && !slices.Contains(structs, inner) {
				structs = append(structs, inner)
			}
		}
	}
}

func (d describer) field(s *types.Struct, i int) string {
	spelled := d.spell(s.Field(i).Type())
	if tag, ok := reflect.StructTag(s.Tag(i)).Lookup("json"); ok {
		return fmt.Sprintf("%s json:%q", spelled, tag)
	}
	return spelled
}

// spell writes identical types alike: without aliases or the names of parameters.
func (d describer) spell(t types.Type) string {
	var parts []string
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Pointer:
		return "*" + d.spell(t.Elem())
	case *types.Slice:
		return "[]" + d.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.spell(t.Elem()))
	case *types.Map:
		return "map[" + d.spell(t.Key()) + "]" + d.spell(t.Elem())
	case *types.Chan:
		arrows := map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}
		return arrows[t.Dir()] + d.spell(t.Elem())
	case *types.Signature:
		return "func" + d.signature(t)
	case *types.TypeParam:
		return fmt.Sprintf("T%d", t.Index())
	case *types.Named:
		return d.reference(t)
	case *types.Struct:
		for i := range t.NumFields() {
			parts = append(parts, t.Field(i).Name()+" "+d.field(t, i))
		}
		return "struct{" + strings.Join(parts, "; ") + "}"
	case *types.Union:
		for term := range t.Terms() {
			parts = append(parts, map[bool]string{true: "~"}[term.Tilde()]+d.spell(term.Type()))
		}
		return strings.Join(parts, " | ")
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Name()+d.signature(method.Signature()))
		}
		if !t.IsMethodSet() {
			for embedded := range t.EmbeddedTypes() {
				parts = append(parts, d.spell(embedded))
			}
		}
		return "interface{" + strings.Join(parts, "; ") + "}"
	default:
		panic(fmt.Sprintf("cannot spell a %T", t))
	}
}

// reference names a type. One of ours with no public name is described now, since its members can be reached.
func (d describer) reference(t *types.Named) string {
	name := d.names[t.Obj()]
	if name == "" {
		name = fullName(t.Obj())
		d.names[t.Obj()] = name
		if ours(t.Obj()) {
			d.namedType(name, t.Origin())
		}
	}
	var args []string
	for arg := range t.TypeArgs().Types() {
		args = append(args, d.spell(arg))
	}
	return name + bracketed(args)
}

func (d describer) signature(s *types.Signature) string {
	params, results := d.tuple(s.Params()), d.tuple(s.Results())
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	spelled := d.typeParams(s.TypeParams()) + "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return spelled
	case 1:
		return spelled + " " + results[0]
	default:
		return spelled + " (" + strings.Join(results, ", ") + ")"
	}
}

func (d describer) tuple(tuple *types.Tuple) (spelled []string) {
	for v := range tuple.Variables() {
		spelled = append(spelled, d.spell(v.Type()))
	}
	return spelled
}

func (d describer) typeParams(list *types.TypeParamList) string {
	var params []string
	for param := range list.TypeParams() {
		params = append(params, d.spell(param)+" "+d.spell(param.Constraint()))
	}
	return bracketed(params)
}

func bracketed(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "[" + strings.Join(list, ", ") + "]"
}
