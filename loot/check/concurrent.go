package check

import (
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

func (b *body) when(at syntax.At, once bool, event typed, written *syntax.Block) code.Stmt {
	stmt := &code.When{At: at, Once: once, Lasts: b.f == b.Setup && !b.inHandler && !b.inLoop || b.lasting && len(b.blocks) == 1}
	if event.event() {
		stmt.Event = event.code.(*code.Call)
	} else if event.t != invalid {
		b.errorf(event.pos, "When needs an event, such as Screen.Appear(p) or Time.Every(1s), not %s", article(event.t))
		event.t = invalid
	}
	outer := b.around
	outer.effects.Handlers = append(outer.effects.Handlers, stmt)
	b.around = around{effects: &stmt.Effects, inHandler: true, inArm: outer.inArm, firstSlot: b.f.Slots}
	b.open()
	stmt.Var = &code.Var{Decl: code.Decl{Name: "Event", Pos: at.Pos, About: "What set the handler off."}, Type: event.t}
	b.bind(stmt.Var)
	stmt.Body = b.block(written)
	b.close()
	b.around = outer
	return stmt
}

func (b *body) where(s *syntax.Where) code.Stmt {
	cond := b.expr(s.Cond)
	if cond.event() || s.Once {
		return b.when(s.At, s.Once, cond, s.Body)
	}
	branch := code.Branch{Any: []code.Expr{b.fit(b.value(cond), boolean, "a condition")}, Body: b.block(s.Body)}
	return &code.If{At: s.At, Branches: []code.Branch{branch}}
}

// refuseIdleHandlers reports handlers that their block would disarm as soon as they were armed.
func (b *body) refuseIdleHandlers(block code.Block) {
	var first *code.When
	for i := len(block) - 1; i >= 0; i-- {
		when, ok := block[i].(*code.When)
		if !ok || when.Lasts {
			break
		}
		first = when
	}
	if first != nil && first.Event != nil {
		b.errorf(first.Pos, "this When would do nothing, since its block ends as soon as it is armed; follow it with Time.Await(10s), which waits until a handler has run, or put it above the tests to arm it in all of them")
	}
}

// onNode adds an OnNode block to the group that ends the block, or starts one.
func (b *body) onNode(block code.Block, s *syntax.OnNode) code.Block {
	var group *code.Group
	if len(block) > 0 {
		group, _ = block[len(block)-1].(*code.Group)
	}
	if group == nil {
		group = &code.Group{At: s.At}
		block = append(block, group)
		b.grouped = map[string]syntax.Pos{}
	}
	grouped := b.grouped
	for _, node := range s.Nodes {
		if first, twice := grouped[node.Text]; twice {
			b.errorf(node.Pos, "%s is already in this group, on line %d; consecutive OnNode blocks run side by side, so join them or put a statement between them", node.Text, first.Line)
		}
		grouped[node.Text] = node.Pos
	}
	arm := &code.Arm{At: s.At, Nodes: s.Nodes, FirstSlot: b.f.Slots}
	outer := b.around
	outer.effects.Arms = append(outer.effects.Arms, arm)
	b.around = around{effects: &arm.Effects, inArm: true, inLoop: outer.inLoop}
	arm.Body = b.block(s.Body)
	b.around, b.grouped = outer, grouped
	arm.EndSlot = b.f.Slots
	group.Arms = append(group.Arms, arm)
	return block
}
