package lsp

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/google/renameio/v2/maybe"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/lootrig/lootrig/loot/library"
	"github.com/lootrig/lootrig/loot/syntax"
)

func pathOf(uri protocol.DocumentUri) string {
	address, err := url.Parse(uri)
	if err != nil || address.Scheme != "file" {
		return url.PathEscape(uri)
	}
	if drive := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(drive) != "" {
		return filepath.FromSlash(drive)
	}
	return filepath.FromSlash(address.Path)
}

func uriOf(path string) protocol.DocumentUri {
	path, _ = filepath.Abs(path) // paths come from URIs, so they are absolute already
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// libraryFolder is where files of the class library are put for the editor to open.
func libraryFolder() string {
	cache, _ := os.UserCacheDir() // without one, onDisk refuses the path
	return filepath.Join(cache, "lootrig", "library")
}

// onDisk returns a file that the editor can open.
func onDisk(path string) (string, error) {
	name, embedded := strings.CutPrefix(path, library.Folder)
	if !embedded {
		return path, nil
	}
	source, err := fs.ReadFile(library.Files, name)
	if path = filepath.Join(libraryFolder(), name); err != nil || !filepath.IsAbs(path) {
		return "", errors.New("there is no cache folder in which to show the class library")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, maybe.WriteFile(path, source, 0o644)
}

// offsetOf takes a position past the end of a line or of the text for that end.
func offsetOf(text string, position protocol.Position) int {
	rest := text
	for range position.Line {
		var more bool
		if _, rest, more = strings.Cut(rest, "\n"); !more {
			return len(text)
		}
	}
	units := 0
	for i, r := range rest {
		if units >= int(position.Character) || r == '\r' || r == '\n' {
			return len(text) - len(rest) + i
		}
		units += utf16.RuneLen(r)
	}
	return len(text)
}

// positionOf counts columns in UTF-16 units, as the protocol does.
func positionOf(text string, pos syntax.Pos) protocol.Position {
	before := text[:min(pos.Offset, len(text))]
	column := 0
	for _, r := range before[strings.LastIndexByte(before, '\n')+1:] {
		column += utf16.RuneLen(r)
	}
	return protocol.Position{Line: protocol.UInteger(max(pos.Line-1, 0)), Character: protocol.UInteger(column)}
}

func rangeOf(text string, pos syntax.Pos, length int) protocol.Range {
	start := positionOf(text, pos)
	pos.Offset += length
	return protocol.Range{Start: start, End: positionOf(text, pos)}
}

// wordRange reaches from pos to the next space or bracket.
func wordRange(text string, pos syntax.Pos) protocol.Range {
	rest := text[min(pos.Offset, len(text)):]
	length := strings.IndexFunc(rest, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("()[],.:", r) })
	if length < 0 {
		length = len(rest)
	}
	return rangeOf(text, pos, length)
}
