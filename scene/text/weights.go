package text

import (
	_ "embed"
	"sync"

	"github.com/lootrig/lootrig/scene/convnet"
)

// weights is written by train/export.py.
//
//go:embed weights.bin
var weights []byte

const weightsVersion = "lootrig reader 1"

// model is the two trained networks, and the characters that they know.
type model struct {
	// Classes has a character for each answer of the recogniser.
	Classes string
	// Folds maps a character to those that it is read as, such as Cyrillic А to Latin A.
	Folds                map[string]string
	Detector, Recogniser convnet.Network

	classes []rune
}

var trained = sync.OnceValue(func() *model {
	m, err := parseModel(weights)
	if err != nil {
		panic(err) // the file is part of the program
	}
	return m
})

func parseModel(file []byte) (*model, error) {
	m := new(model)
	err := convnet.Load(file, weightsVersion, m, &m.Detector, &m.Recogniser)
	m.classes = []rune(m.Classes)
	return m, err
}
