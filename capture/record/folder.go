package record

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
)

// folder is what the scripts beside a recording declare.
type folder struct {
	// classes are the windows whose constructor sets a plain id. One comes before any that it specializes.
	classes []*class
	// declared has the names that each file declares, and taken those of all files and of the recording.
	declared map[string][]string
	taken    []string
}

// openFolder passes over a script that does not parse.
func openFolder(script string, library *cut.Library) folder {
	f := folder{declared: map[string][]string{}}
	dir := filepath.Dir(script)
	paths, _ := project.Scripts(dir) // a folder that cannot be read has nothing to extend
	all, files := map[string]*syntax.Class{}, map[*syntax.Class]string{}
	var inOrder []*syntax.Class
	for _, path := range paths {
		source, _ := os.ReadFile(path)
		file, err := syntax.Parse(path, string(source))
		name, _ := filepath.Rel(dir, path)
		if err != nil {
			continue
		}
		name = filepath.ToSlash(name)
		for _, part := range file.Parts {
			f.declared[name] = append(f.declared[name], namesOf(part)...)
			if c, is := part.(*syntax.Class); is {
				all[c.Name.Text], files[c], inOrder = c, name, append(inOrder, c)
			}
		}
		f.taken = append(f.taken, f.declared[name]...)
	}
	for _, declared := range inOrder {
		c := &class{name: declared.Name.Text, file: files[declared]}
		// The bound ends a cycle of parents.
		for ancestor, depth := declared, 0; ancestor != nil && depth <= len(all); depth++ {
			c.inherit(ancestor, library)
			if ancestor.Parent == nil {
				break
			}
			ancestor = all[ancestor.Parent.Text]
		}
		if !c.id.isZero() {
			f.classes = append(f.classes, c)
		}
	}
	slices.SortStableFunc(f.classes, func(a, b *class) int { return len(b.members) - len(a.members) })
	return f
}

func namesOf(part syntax.Part) (names []string) {
	switch part := part.(type) {
	case *syntax.Class:
		return []string{part.Name.Text}
	case *syntax.Routine:
		return []string{part.Func.Name.Text}
	case *syntax.Instantiation:
		for _, field := range part.Fields {
			switch field := field.(type) {
			case *syntax.Define:
				names = append(names, field.Name.Text)
			case *syntax.Declare:
				for _, v := range field.Vars {
					names = append(names, v.Name.Text)
				}
			}
		}
	}
	return names
}

// inherit takes the members of a declared class, and its id if there is none yet.
func (c *class) inherit(from *syntax.Class, library *cut.Library) {
	for _, section := range from.Sections {
		for _, field := range section.Fields {
			declare, is := field.(*syntax.Declare)
			if !is || declare.Type == nil {
				continue
			}
			for _, v := range declare.Vars {
				c.members = append(c.members, member{v.Name.Text, declare.Type.Name.Text, idOf(v.Call, library), true})
			}
		}
		for _, f := range section.Operations {
			if f.Name.Text != from.Name.Text || len(f.Params) > 0 {
				continue
			}
			for _, statement := range f.Body.Stmts {
				if eval, is := statement.(*syntax.Eval); is && c.id.isZero() {
					if call, name := callOf(eval.X); name == "SetId" {
						c.id = idOf(call, library)
					}
				}
			}
		}
	}
}

// callOf gives a call with one argument, and the name that it calls.
func callOf(x syntax.Expr) (*syntax.Call, string) {
	if call, is := x.(*syntax.Call); is && len(call.Args) == 1 {
		if callee, is := call.Callee.(*syntax.Ident); is {
			return call, callee.Name
		}
	}
	return nil, ""
}

// idOf is a call's argument, if that is a plain Text or Pattern.
func idOf(call *syntax.Call, library *cut.Library) phrase {
	if call == nil || len(call.Args) != 1 {
		return phrase{}
	}
	id, kind := callOf(call.Args[0])
	if id == nil {
		return phrase{}
	}
	var name string
	if literal, is := id.Args[0].(*syntax.Literal); is {
		name, _ = literal.Value.(string)
	}
	if entry := library.Named(name); kind == "Pattern" && entry != nil {
		return pictured(entry)
	}
	if kind == "Text" && name != "" {
		return words(name)
	}
	return phrase{}
}

// claim gives a name like the wanted one that nothing else has.
func (f *folder) claim(wanted string) string {
	name := unique(wanted, f.taken)
	f.taken = append(f.taken, name)
	return name
}

// mayImport reports whether a file declares no name that another does which some classes come from.
func (f *folder) mayImport(file string, used []*class) bool {
	return !slices.ContainsFunc(used, func(c *class) bool {
		return c.file != file && slices.ContainsFunc(f.declared[c.file], func(name string) bool { return slices.Contains(f.declared[file], name) })
	})
}
