package builtin

import (
	"fmt"
	"slices"
)

// MaxList bounds a List, so that a runaway loop cannot fill the memory.
const MaxList = 4 << 20

var errLongList = fmt.Errorf("a List cannot hold more than %d items", MaxList)

func init() {
	declare(
		Func{Operator: "[]", Signature: "T Op(list: List of T, index: Integer)", Run: func(c Call) (Value, error) {
			return withItem(c.Args[0], c.Args[1], func(list *List, i int) Value { return list.Items[i] })
		}},
		Func{Operator: "[]=", Signature: "Op(list: List of T, index: Integer, item: T)", Run: func(c Call) (Value, error) {
			return withItem(c.Args[0], c.Args[1], func(list *List, i int) Value { list.Items[i] = c.Args[2]; return nil })
		}},
		Func{Operator: "+", Signature: "List of T Op(a: List of T, b: List of T)", Run: func(c Call) (Value, error) {
			items := slices.Concat(c.Args[0].(*List).Items, c.Args[1].(*List).Items)
			return unless(&List{items}, len(items) > MaxList, errLongList)
		}},
		Func{Operator: "[]", Signature: "String Op(row: Row, column: String)", Names: ColumnName,
			Run: func(c Call) (Value, error) { return c.Args[0].(Row).Cell(c.Args[1].(string)) }},
		function("Integer Len(list: List of T)", "The number of items.", func(list *List) int64 { return int64(len(list.Items)) }),

		Func{Signature: "List.Add(item: T)", Doc: "Puts an item at the end.", Run: func(c Call) (Value, error) {
			list := c.Self.(*List)
			list.Items = append(list.Items, c.Args[0])
			return unless[Value](nil, len(list.Items) > MaxList, errLongList)
		}},
		Func{Signature: "Boolean List.Remove(item: T)", Doc: "Takes out the first item equal to this one, and says whether there was any.", Effect: Acts, Run: func(c Call) (Value, error) {
			list, i := c.Self.(*List), position(c)
			if i >= 0 {
				list.Items = slices.Delete(list.Items, i, i+1)
			}
			return i >= 0, nil
		}},
		Func{Signature: "T List.RemoveAt(index: Integer)", Doc: "Takes out the item at an index, and returns it.", Effect: Acts, Run: func(c Call) (Value, error) {
			return withItem(c.Self, c.Args[0], func(list *List, i int) Value {
				item := list.Items[i]
				list.Items = slices.Delete(list.Items, i, i+1)
				return item
			})
		}},
		Func{Signature: "Boolean List.Contains(item: T)", Doc: "Whether an item equals this one.",
			Run: func(c Call) (Value, error) { return position(c) >= 0, nil }},
		Func{Signature: "Integer List.IndexOf(item: T)", Doc: "The index of the first item equal to this one, or -1.",
			Run: func(c Call) (Value, error) { return int64(position(c)), nil }},
		Func{Signature: "List of T List.Slice(from: Integer, to: Integer = nil)", Doc: "A new list of the items from one index up to another, counted as for a String.",
			Run: func(c Call) (Value, error) {
				items := c.Self.(*List).Items
				start, end := bounds(int64(len(items)), c.Args[0], c.Args[1])
				return &List{slices.Clone(items[start:end])}, nil
			}},
		Func{Signature: "String List.Join(separator: String)", Doc: "The items as text, with the separator between them.",
			Run: func(c Call) (Value, error) { return joinItems(c.Self, c.Args[0].(string)) }},
	)
}

func index(arg Value, count int) (int, error) {
	i := arg.(int64)
	if i < 0 || i >= int64(count) {
		return 0, fmt.Errorf("there is no index %d among %d, which count from 0", i, count)
	}
	return int(i), nil
}

func withItem(list, at Value, use func(*List, int) Value) (Value, error) {
	i, err := index(at, len(list.(*List).Items))
	if err != nil {
		return nil, err
	}
	return use(list.(*List), i), nil
}

func position(c Call) int {
	return slices.IndexFunc(c.Self.(*List).Items, func(item Value) bool { return equal(item, c.Args[0]) })
}

func joinItems(list Value, separator string) (string, error) {
	var text []byte
	for i, item := range list.(*List).Items {
		if i > 0 {
			text = append(text, separator...)
		}
		if text = append(text, Str(item)...); len(text) > MaxString {
			return "", errLongString
		}
	}
	return string(text), nil
}
