// Package docs holds the pages that the program itself serves.
package docs

import "embed"

// Reference has the pages that define the language.
//
//go:embed language.md builtins.md library.md cells.md
var Reference embed.FS
