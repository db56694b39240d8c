package patterns

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Remove deletes a pattern's picture with its side file and its own variants.
// If the picture is a variant that AddVariant made, its pattern forgets it.
func Remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	err := errors.Join(os.RemoveAll(sidePath(path)), os.RemoveAll(strings.TrimSuffix(path, filepath.Ext(path))+variantsSuffix))
	owner, isVariant := strings.CutSuffix(filepath.Dir(path), variantsSuffix)
	if err != nil || !isVariant {
		return err
	}
	side, err := readSide(owner + ".png")
	if err != nil {
		return err
	}
	listed := filepath.Base(owner) + variantsSuffix + "/" + filepath.Base(path)
	return writeSide(owner+".png", side.options, slices.DeleteFunc(side.variants, func(variant string) bool { return variant == listed }))
}
