"""Forms in made-up themes, which give training more kinds of look than all the real themes have."""
