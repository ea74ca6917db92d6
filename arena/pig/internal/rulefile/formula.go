package rulefile

// Expressions are expr-lang/expr's, less all that is not about whole numbers, and with their work counted.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

const (
	maxNodes  = 200
	maxNumber = 1_000_000
	// maxWork bounds the steps of all expressions for one table, to a second or two. startWork is that of each run.
	maxWork, startWork = 100_000_000, 10
)

var (
	rollNames = []string{"dice", "total", "ones", "same", "high", "low"}
	holdNames = []string{"score", "opponent", "target"}
	functions = []string{"abs", "min", "max", "sum", "len", "count", "all", "any", "none", "one",
		"filter", "map", "sort", "uniq", "first", "last", "floor", "int"}
	operators = strings.Fields("+ - * / % ** ^ == != < <= > >= and && or || in ..")
)

// A scope has the names that expressions read, and the functions that stand in for some of their operators.
type scope struct {
	Dice     []int `expr:"dice"`
	Total    int   `expr:"total"`
	Ones     int   `expr:"ones"`
	Same     bool  `expr:"same"`
	High     int   `expr:"high"`
	Low      int   `expr:"low"`
	Score    int   `expr:"score"`
	Opponent int   `expr:"opponent"`
	Target   int   `expr:"target"`

	Divide, Power func(a, b int) int
	Span          func(from, to int) []int
	Between       func(x, from, to int) bool
	Step          func() bool

	machine     vm.VM
	work, nodes int // so far, and of the formula that is running
}

var (
	errWork  = errors.New("too much work")
	errPower = errors.New("the power is negative or too large")
)

// newScope's functions fail by a panic, which the machine turns into an error.
func newScope() *scope {
	s := &scope{
		Divide:  func(a, b int) int { return a / b },
		Between: func(x, from, to int) bool { return from <= x && x <= to },
	}
	s.Power = func(base, exponent int) int {
		const mostFactors, largest = 64, 1 << 30
		power := 1
		for ; exponent > 0 && exponent <= mostFactors && max(power, -power, base, -base) < largest; exponent-- {
			power *= base
		}
		if exponent != 0 {
			panic(errPower)
		}
		return power
	}
	s.Span = func(from, to int) (all []int) {
		for n := from; n <= to && s.Step(); n++ {
			all = append(all, n)
		}
		return all
	}
	s.Step = func() bool {
		if s.work += startWork + s.nodes; s.work > maxWork {
			panic(errWork)
		}
		return true
	}
	return s
}

// A formula is one compiled expression.
type formula struct {
	line
	tree    ast.Node // as it was written
	nodes   int
	program *vm.Program
}

func compile(at line, text string, names []string, isCondition bool) (*formula, error) {
	if strings.Contains(text, "//") || strings.Contains(text, "/*") { // the parser would skip the rest as a comment
		return nil, at.fail("divide with /, which drops the remainder, and put a comment after the quotes, behind #",
			"an expression cannot hold // or /*")
	}
	tree, err := parser.Parse(text)
	if err != nil {
		return nil, at.fail(syntaxFix(text), "the expression cannot be read: %s", message(err))
	}
	check := vetter{at: at, names: names}
	if ast.Walk(&tree.Node, &check); check.err != nil {
		return nil, check.err
	}
	f := &formula{line: at, tree: tree.Node, nodes: check.nodes}
	kind, fix := expr.AsInt(), "write something that gives a whole number, such as "+names[1]+" + 1"
	if isCondition {
		kind, fix = expr.AsBool(), "write something that is true or false, such as "+names[1]+" > 5"
	}
	// The optimiser would rewrite predicates, whose steps are counted.
	f.program, err = expr.Compile(text, expr.Env(&scope{}), kind, expr.Patch(patcher{}), expr.Optimize(false))
	if err != nil {
		return nil, at.fail(fix, "the expression does not fit: %s", message(err))
	}
	return f, nil
}

func message(err error) string {
	if cause, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Sprintf("%.100s", cause.Message)
	}
	return fmt.Sprintf("%.100s", err)
}

func syntaxFix(text string) string {
	bare := strings.NewReplacer("==", "", "!=", "", "<=", "", ">=", "").Replace(text)
	switch {
	case strings.TrimSpace(text) == "":
		return "write one, or leave the line out"
	case strings.Contains(bare, "="):
		return "compare with ==, !=, <= or >="
	case strings.Count(text, "(") != strings.Count(text, ")"):
		return "close each bracket"
	}
	return "use names, whole numbers, + - * / %, comparisons, and && || !"
}

// A vetter keeps the first reason why an expression is not allowed.
type vetter struct {
	at    line
	names []string
	nodes int
	err   error
}

func (v *vetter) Visit(node *ast.Node) {
	if v.nodes++; v.err == nil {
		v.err = v.vet(*node)
	}
}

func (v *vetter) vet(node ast.Node) error {
	const usual = "use names, whole numbers, + - * / %, comparisons, and && || !"
	if v.nodes > maxNodes {
		return v.at.fail("split it into several rules", "the expression has more than %d parts", maxNodes)
	}
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if word := strings.ToLower(n.Value); word == "true" || word == "false" {
			return v.at.fail("write "+word, "this rule knows no name %q", n.Value)
		} else if !slices.Contains(v.names, n.Value) {
			return v.at.fail(suggest(n.Value, "%s", v.names...), "this rule knows no name %.30q", n.Value)
		}
	case *ast.IntegerNode:
		if n.Value > maxNumber {
			return v.at.fail(fmt.Sprint("use up to ", maxNumber), "the number %d is too large", n.Value)
		}
	case *ast.FloatNode:
		return v.at.fail("multiply and then divide, as in 3 * "+v.names[1]+" / 2", "%v is no whole number", n.Value)
	case *ast.BinaryNode:
		if !slices.Contains(operators, n.Operator) {
			return v.at.fail(usual, "rules have no operator %s", n.Operator)
		}
	case *ast.BuiltinNode:
		if !slices.Contains(functions, n.Name) {
			return v.at.fail("use "+english.WordSeries(functions, "or"), "rules have no function %s", n.Name)
		}
	case *ast.BoolNode, *ast.UnaryNode, *ast.ConditionalNode, *ast.ArrayNode, *ast.MemberNode, *ast.SliceNode,
		*ast.PredicateNode, *ast.PointerNode:
	default:
		return v.at.fail(usual, "rules cannot use %s", quote(node.String()))
	}
	return nil
}

// A patcher keeps arithmetic whole, and has every loop count its steps.
type patcher struct{}

func (patcher) Visit(node *ast.Node) {
	call := func(name string, arguments ...ast.Node) ast.Node {
		return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: arguments}
	}
	switch n := (*node).(type) {
	case *ast.BinaryNode:
		name := map[string]string{"/": "Divide", "**": "Power", "^": "Power", "..": "Span"}[n.Operator]
		if span, ok := n.Right.(*ast.CallNode); ok && n.Operator == "in" && span.Callee.String() == "Span" {
			ast.Patch(node, call("Between", n.Left, span.Arguments[0], span.Arguments[1]))
		} else if name != "" {
			ast.Patch(node, call(name, n.Left, n.Right))
		}
	case *ast.BuiltinNode:
		if n.Name == "floor" {
			n.Name = "int"
		}
	case *ast.PredicateNode:
		if _, isPatched := n.Node.(*ast.SequenceNode); !isPatched {
			n.Node = &ast.SequenceNode{Nodes: []ast.Node{call("Step"), n.Node}}
		}
	}
}

// evaluate returns byDefault for a formula that is nil. where describes the scope, for an error.
func evaluate[T int | bool](f *formula, s *scope, byDefault T, where func() string) (T, error) {
	if f == nil {
		return byDefault, nil
	}
	s.work, s.nodes = s.work+startWork+f.nodes, f.nodes
	result, err := s.machine.Run(f.program, s)
	value, ok := result.(T)
	switch {
	case s.work > maxWork:
		return value, f.fail("use fewer or simpler rules, fewer dice or a lower target",
			"working out the rules for every case takes too long")
	case err != nil && strings.Contains(err.Error(), "divide by zero"):
		return value, f.fail("rule that case out first, as in when = \"x > 0 && y % x == 0\"",
			"this divides by zero %s", where())
	case err != nil && strings.Contains(err.Error(), "out of range"):
		return value, f.fail("the first die is dice[0]", "there is no such item %s", where())
	case err != nil:
		return value, f.fail("rule that case out with when", "this fails %s: %s", where(), message(err))
	case !ok:
		return value, f.fail("rule that case out with when", "this has no value %s", where())
	}
	return value, nil
}
