package php

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
)

// This file reduces types and expressions to the origins by which the host finds a receiver's type.

// commonMembers are members of PHP's own classes, of the PSR interfaces and of the most used frameworks.
var commonMembers = syntax.Set(`$code $data $id $length $message $name $value __toString add all append close count
	create current debug delete error execute fetch filter find first flush format get getBody getCode getContents
	getFile getHeader getHeaders getId getIterator getLine getMessage getMethod getName getPath getPrevious
	getStatusCode getType getValue handle has info jsonSerialize key log map method next offsetExists offsetGet
	offsetSet offsetUnset open prepare push query read remove reset rewind run save send set setUp tearDown then
	toArray update valid warning where with write`)

// typeOrigins returns the origins of a value of a written type.
func typeOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch {
	case n.Is("named_type"):
		return classOrigins(b, n.First())
	case n.Is("optional_type", "union_type", "intersection_type", "type_list", "disjunctive_normal_form_type"):
		var all syntax.Origins
		for _, item := range n.Items() {
			all = append(all, typeOrigins(b, item)...)
		}
		return all
	case b.Text(n) == "null", b.Text(n) == "false":
		return nil
	case slices.Contains([]string{"int", "float", "string", "bool"}, b.Text(n)):
		return syntax.Builtin()
	}
	return syntax.Unknown()
}

// declaredOrigins prefers the type of a comment where the code has none, or only says array.
func declaredOrigins(b *syntax.Builder, written *syntax.Node, documented syntax.Origins) syntax.Origins {
	own := typeOrigins(b, written)
	saysLittle := slices.ContainsFunc(own, func(o sdk.Origin) bool { return o.Root == sdk.UnknownRoot })
	switch {
	case saysLittle && len(documented) > 0:
		return documented
	case len(own) == 0:
		return syntax.Unknown()
	}
	return own
}

func parameterOrigins(b *syntax.Builder, parameter *syntax.Node) syntax.Origins {
	name := b.Text(variableIn(parameter.Get("name")))
	value := declaredOrigins(b, parameter.Get("type"), docType(b, parameter.Up().Up(), "param", name))
	if parameter.Is("variadic_parameter") {
		return value.Then(sdk.ListOf)
	}
	return value
}

// propertyOrigins goes by what the constructor assigns, if the property has no type.
func propertyOrigins(b *syntax.Builder, property, name *syntax.Node) syntax.Origins {
	documented := docType(b, property, "var", b.Text(name))
	if property.Get("type") != nil || len(documented) > 0 {
		return declaredOrigins(b, property.Get("type"), documented)
	}
	for _, method := range property.Parent.Items() {
		if b.Text(method.Get("name")) != "__construct" {
			continue
		}
		for _, statement := range method.Get("body").Items() {
			assignment := statement.Find("assignment_expression")
			if b.Text(assignment.Get("left")) == "$this->"+b.Text(name)[min(1, len(b.Text(name))):] {
				return append(origins(b, assignment.Get("right")), syntax.Unknown()...) // others may assign to it too
			}
		}
	}
	return syntax.Unknown()
}

// annotatedOr prefers the type that a comment above a statement gives its variable.
func annotatedOr(b *syntax.Builder, statement, variable *syntax.Node, value syntax.Origins) syntax.Origins {
	if documented := docType(b, statement, "var", b.Text(variable)); len(documented) > 0 {
		return documented
	}
	return value
}

// classOf returns the class whose body n is in, which may be anonymous.
func classOf(n *syntax.Node) syntax.Origins {
	body := n.Within(typeBodies...)
	if body.Up().Is(typeDeclarations...) {
		return syntax.Named(body.Parent.Get("name"))
	}
	return syntax.Body(body)
}

// classNamed returns the class that a name, or self, static or parent, stands for.
func classNamed(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	switch b.Text(n) {
	case "self", "static":
		return classOf(n)
	case "parent":
		return syntax.Named(nameOf(n.Within(typeBodies...).Up().Find("base_clause").First()))
	}
	return syntax.Named(nameOf(n))
}

// classOrigins returns what has the members that follow two colons, or a value of that class.
func classOrigins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if nameOf(n) == nil && !isRelative(b, n) {
		return origins(b, n)
	}
	return classNamed(b, n).Then(sdk.Instance)
}

func origins(b *syntax.Builder, n *syntax.Node) syntax.Origins {
	if n == nil {
		return syntax.Unknown()
	}
	switch n.Type {
	case "variable_name":
		if b.Text(n) == "$this" {
			return classOf(n).Then(sdk.Instance)
		}
		return syntax.Named(n)
	case "member_access_expression", "nullsafe_member_access_expression":
		return syntax.Named(nameOf(n.Get("name")))
	case "scoped_property_access_expression", "class_constant_access_expression":
		return syntax.Named(memberOf(n))
	case "member_call_expression", "nullsafe_member_call_expression", "scoped_call_expression":
		return resultOrigins(b, n, nameOf(n.Get("name")))
	case "function_call_expression":
		return resultOrigins(b, n, nameOf(n.Get("function")))
	case "object_creation_expression":
		if body := n.Find("declaration_list"); body != nil {
			return syntax.Body(body).Then(sdk.Instance)
		}
		return classNamed(b, n.First()).Then(sdk.Instance)
	case "parenthesized_expression", "clone_expression":
		return origins(b, n.First())
	case "assignment_expression":
		return origins(b, n.Get("right"))
	case "conditional_expression":
		return append(origins(b, n.Get("body")), origins(b, n.Get("alternative"))...)
	case "binary_expression":
		if n.Find("??") != nil {
			return append(origins(b, n.Get("left")), origins(b, n.Get("right"))...)
		}
	case "subscript_expression":
		return origins(b, n.First()).Then(sdk.Indexed)
	case "null", "throw_expression":
		return nil
	}
	return syntax.Unknown()
}

// resultOrigins takes a call that is given Cart::class, as a container's or a mock's is, to give a Cart too.
func resultOrigins(b *syntax.Builder, call, name *syntax.Node) syntax.Origins {
	// Without generics, a library's function may return a value of any class.
	result := syntax.Named(name).Then(sdk.CalledForElement)
	given := call.Get("arguments").First().First()
	if given.Is("class_constant_access_expression") && b.Text(memberOf(given)) == "class" {
		return append(result, classOrigins(b, given.First())...)
	}
	return result
}
