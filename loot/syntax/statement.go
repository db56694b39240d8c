package syntax

// Block is a run of statements. It reaches from Pos up to EndPos, the start of
// what closes it.
type Block struct {
	Pos    Pos
	Stmts  []Stmt
	EndPos Pos
}

// Stmt is a statement.
type Stmt interface{ Start() Pos }

// At is where a statement or an expression starts.
type At struct{ Pos Pos }

// Start returns the position.
func (a At) Start() Pos { return a.Pos }

// Declare is `a, b(args): Type = value`.
type Declare struct {
	At
	Vars  []Declared
	Type  *Type
	Value Expr
}

// Declared is one name of a Declare.
type Declared struct {
	Name Name
	// Call holds the constructor's arguments, if any were written.
	Call *Call
}

// Define is `name := value`.
type Define struct {
	At
	Name  Name
	Value Expr
}

// Assign is `target = value`. Op is "+" for += and "-" for -=.
type Assign struct {
	At
	Target Expr
	Op     string
	Value  Expr
}

// Eval is an expression on its own.
type Eval struct {
	At
	X Expr
}

// Jump is break, continue or return, named in lower case by Keyword.
type Jump struct {
	At
	Keyword string
	Value   Expr
}

// If is if, elseif and else.
type If struct {
	At
	Branches []*Branch
	Else     *Block
}

// Branch is a condition and what it guards.
type Branch struct {
	Cond Expr
	Body *Block
}

// For counts from From to To, or walks List.
type For struct {
	At
	Var  Name
	From Expr
	To   Expr
	Step Expr
	List Expr
	Body *Block
}

// While tests before each round.
type While struct {
	At
	Cond Expr
	Body *Block
}

// DoWhile tests after each round.
type DoWhile struct {
	At
	Body *Block
	Cond Expr
}

// Repeat goes round until its condition holds.
type Repeat struct {
	At
	Body *Block
	Cond Expr
}

// Switch runs the first case that lists its value.
type Switch struct {
	At
	Value Expr
	Cases []*Case
	Else  *Block
}

// Case is one case of a Switch.
type Case struct {
	Values []Expr
	Body   *Block
}

// Try catches a failure.
type Try struct {
	At
	Body  *Block
	Var   *Name
	Catch *Block
}

// When arms a handler.
type When struct {
	At
	Once  bool
	Event Expr
	Body  *Block
}

// Where runs its body where a condition holds, or arms it for an event.
type Where struct {
	At
	Once bool
	Cond Expr
	Body *Block
}

// Within gives its body a deadline.
type Within struct {
	At
	Limit Expr
	From  Expr
	Body  *Block
}

// OnNode runs its body on each of its nodes.
type OnNode struct {
	At
	Nodes []NodeName
	Body  *Block
}
