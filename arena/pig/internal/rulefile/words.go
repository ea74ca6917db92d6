package rulefile

// Rules as plain sentences. What has no plain wording is quoted as it was written.

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/expr-lang/expr/ast"
)

// RollRules returns a sentence for each roll rule.
func (f *File) RollRules() (sentences []string) {
	w := wording{f.Dice}
	for _, r := range f.rolls {
		points := w.number(&ast.IdentifierNode{Value: "total"})
		if r.add != nil {
			points = w.number(r.add.tree)
		}
		sentences = append(sentences, w.sentence(r.rule, "If", "On any other roll", map[string]string{
			"":        "you add " + points,
			RollAgain: "you add " + points + ", and must roll again",
			PigOut:    "you pig out",
			Wipe:      "you pig out and lose your whole score",
		}[r.then]))
	}
	return sentences
}

// HoldRules returns a sentence for each hold rule.
func (f *File) HoldRules() (sentences []string) {
	w := wording{f.Dice}
	for _, r := range f.holds {
		var effects []string
		if r.score != nil {
			effects = append(effects, w.change("score", "you gain %s", "you lose %s", r.score.tree))
		}
		if r.opponent != nil {
			effects = append(effects,
				w.change("opponent", "the opponent gains %s", "the opponent loses %s", r.opponent.tree))
		}
		if len(effects) == 2 && r.score.tree.String() == "opponent" && r.opponent.tree.String() == "score" {
			effects = []string{"the two scores swap"}
		} else if len(effects) == 2 && strings.Contains(r.opponent.tree.String(), "score") {
			effects[1] += ", where your score is the one from before this rule"
		}
		sentences = append(sentences,
			w.sentence(r.rule, "If you hold and then", "Whenever you hold", strings.Join(effects, " and ")))
	}
	return sentences
}

type wording struct{ dice int }

func (w wording) sentence(r rule, opening, always, effect string) string {
	if opening += " "; r.when == nil {
		opening = always
	} else {
		opening += w.condition(r.when.tree)
	}
	if r.name != "" {
		opening = r.name + ": " + strings.ToLower(opening[:1]) + opening[1:]
	}
	return opening + ", " + effect + "."
}

func (w wording) change(name, gains, loses string, to ast.Node) string {
	if n, ok := to.(*ast.BinaryNode); ok && n.Left.String() == name && n.Operator == "+" {
		return fmt.Sprintf(gains, w.number(n.Right))
	} else if ok && n.Left.String() == name && n.Operator == "-" {
		return fmt.Sprintf(loses, w.number(n.Right))
	}
	return w.number(&ast.IdentifierNode{Value: name}) + " becomes " + w.number(to)
}

var comparisons = map[string]string{"==": "is", "!=": "is not",
	"<": "is less than", "<=": "is at most", ">": "is more than", ">=": "is at least"}

func (w wording) condition(node ast.Node) string {
	if idiom := w.idiom(node.String()); idiom != "" {
		return idiom
	}
	if n, ok := node.(*ast.UnaryNode); ok {
		return "it is not so that (" + w.condition(n.Node) + ")"
	}
	n, ok := node.(*ast.BinaryNode)
	if !ok {
		return verbatim(node)
	}
	remainder, _ := n.Left.(*ast.BinaryNode)
	switch joint := jointOf(n); {
	case joint != "":
		part := func(side ast.Node) string {
			if inner := jointOf(side); inner != "" && inner != joint {
				return "(" + w.condition(side) + ")"
			}
			return w.condition(side)
		}
		return part(n.Left) + " " + joint + " " + part(n.Right)
	case n.Operator == "in":
		return w.membership(n)
	case n.Operator == "==" && n.Right.String() == "0" && remainder != nil && remainder.Operator == "%":
		return w.number(remainder.Left) + " is a multiple of " + w.number(remainder.Right)
	case comparisons[n.Operator] != "":
		return w.number(n.Left) + " " + comparisons[n.Operator] + " " + w.number(n.Right)
	}
	return verbatim(node)
}

func (w wording) idiom(text string) string {
	anyOne, alike := "any die shows a 1", "all dice show the same"
	switch w.dice {
	case 1:
		anyOne = "you roll a 1"
	case 2:
		alike = "you roll a double"
	}
	idioms := map[string]string{
		"ones > 0": anyOne, "ones >= 1": anyOne, "ones != 0": anyOne, "ones == 0": "no die shows a 1", "same": alike,
		"ones == 1": "exactly one die shows a 1", "total % 2 == 1": "the total is odd",
		"score % 10 == opponent % 10": "both scores end in the same digit",
	}
	idioms[fmt.Sprint("ones == ", w.dice)] = map[bool]string{true: anyOne, false: "every die shows a 1"}[w.dice == 1]
	return idioms[text]
}

func jointOf(node ast.Node) string {
	if n, ok := node.(*ast.BinaryNode); ok {
		return map[string]string{"&&": "and", "and": "and", "||": "or", "or": "or"}[n.Operator]
	}
	return ""
}

func (w wording) membership(n *ast.BinaryNode) string {
	if list, ok := n.Right.(*ast.ArrayNode); ok && len(list.Nodes) > 0 {
		return w.number(n.Left) + " is " + english.WordSeries(w.numbers(list.Nodes), "or")
	} else if span, ok := n.Right.(*ast.BinaryNode); ok && span.Operator == ".." {
		return w.number(n.Left) + " is from " + w.number(span.Left) + " to " + w.number(span.Right)
	} else if n.Right.String() == "dice" {
		return "any die shows " + w.number(n.Left)
	}
	return verbatim(n)
}

func (w wording) numbers(nodes []ast.Node) (words []string) {
	for _, node := range nodes {
		words = append(words, w.operand(node))
	}
	return words
}

// operand sets off a number that is itself worked out.
func (w wording) operand(node ast.Node) string {
	if n, ok := node.(*ast.BinaryNode); ok && (n.Operator != "%" || n.Right.String() != "10") {
		return "(" + w.number(node) + ")"
	} else if n, ok := node.(*ast.BuiltinNode); ok && (n.Name == "min" || n.Name == "max") {
		return "(" + w.number(node) + ")"
	}
	return w.number(node)
}

var nouns = map[string]string{
	"score": "your score", "opponent": "the opponent's score", "target": "the target",
	"total": "the total of the dice", "ones": "the number of 1s", "high": "the highest die", "low": "the lowest die",
	"dice[0]": "the first die", "dice[1]": "the second die", "dice[2]": "the third die",
}

func (w wording) number(node ast.Node) string {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return n.String()
	case *ast.BinaryNode:
		return w.arithmetic(n)
	case *ast.BuiltinNode:
		if gap, ok := firstOf(n.Arguments).(*ast.BinaryNode); ok && n.Name == "abs" && gap.Operator == "-" {
			return "the gap between " + w.operand(gap.Left) + " and " + w.operand(gap.Right)
		}
		which := map[string]string{"min": "lower", "max": "higher"}[n.Name]
		if which != "" && len(n.Arguments) == 2 {
			return "the " + which + " of " + strings.Join(w.numbers(n.Arguments), " and ")
		}
	}
	if text := node.String(); w.dice == 1 && (text == "total" || text == "high" || text == "low" || text == "dice[0]") {
		return "the number rolled"
	} else if noun := nouns[text]; noun != "" {
		return noun
	}
	return verbatim(node)
}

func firstOf(nodes []ast.Node) ast.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

func (w wording) arithmetic(n *ast.BinaryNode) string {
	left, right := w.operand(n.Left), w.operand(n.Right)
	switch {
	case n.Operator == "*" && left == "2":
		return "twice " + right
	case n.Operator == "*" && right == "2":
		return "twice " + left
	case n.Operator == "/" && right == "2":
		return "half of " + left + " (dropping the remainder)"
	case n.Operator == "%" && right == "10":
		return "the last digit of " + left
	}
	layout := map[string]string{"+": "%s plus %s", "-": "%s minus %s", "*": "%s times %s",
		"/": "%s divided by %s (dropping the remainder)", "%": "the remainder of %s divided by %s"}[n.Operator]
	if layout == "" {
		return verbatim(n)
	}
	return fmt.Sprintf(layout, left, right)
}

func verbatim(node ast.Node) string { return "`" + node.String() + "`" }
