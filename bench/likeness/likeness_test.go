package main

import "testing"

// The sheets are GTK 3's, in the theme Materia. The limits hold today's level: rows and labels are all plain words, so some roles stay alike.
// A disabled box with a mark is a tenth of the searches, and is undecided, since some themes draw ticked and mixed alike.
func TestAToolkitsStatesAreNeverTakenForOneAnother(t *testing.T) {
	got := tally{alone: true}
	if err := got.score(t.Context(), "testdata/states"); err != nil {
		t.Fatal(err)
	}
	if got.asked < 200 || 100*got.found < 70*got.asked || 100*(got.found+got.undecided) < 86*got.asked || got.wrongState > 0 || got.wrongRole > 30 {
		t.Errorf("%+v", got)
	}
}
