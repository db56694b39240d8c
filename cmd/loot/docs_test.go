package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// pages returns the text of the manual, by path. e2e/manual runs its commands.
func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/*/*.md", "examples/*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join("../..", pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = string(text)
		}
	}
	return texts
}

var (
	mention = regexp.MustCompile("`loot ([a-z][^`]*)`")
	flag    = regexp.MustCompile(`\s--([a-z][a-z-]*)`)
	link    = regexp.MustCompile(`\]\(([^):#]+)[^):]*\)`)
	fence   = regexp.MustCompile("(?ms)^```.*?^```")
)

func TestTheManualsTextNamesOnlyRealCommandsAndFlags(t *testing.T) {
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	for path, text := range pages(t) {
		for _, found := range mention.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
			line, _, _ := strings.Cut(found[1], " -- ")
			cmd, _, err := root.Find(strings.Fields(line))
			if err != nil {
				t.Errorf("%s: %s: %v", path, found[0], err)
				continue
			}
			cmd.InitDefaultHelpFlag()
			for _, name := range flag.FindAllStringSubmatch(line, -1) {
				if cmd.Flag(name[1]) == nil {
					t.Errorf("%s: %s: there is no --%s", path, found[0], name[1])
				}
			}
		}
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	for path, text := range pages(t) {
		for _, target := range link.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), target[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
