package likeness

// sameColours compares the chroma with another icon's: its amount patch by patch, which may differ by a share, and the hue of each small mark.
func (s *shape) sameColours(other *drawing, at placing, share float64) bool {
	const patch, noise = 6, 11
	cb, cr, otherCb, otherCr := s.view(s.cb, s.placing, 1), s.view(s.cr, s.placing, 1), s.view(other.cb, at, 1), s.view(other.cr, at, 1)
	means := func(left, top, size int) (one, two tone) {
		each := 1 / float64(size*size)
		for i := range size * size {
			cell := (top+i/size)*gridSize + left + i%size
			one.cb, one.cr, two.cb, two.cr = one.cb+each*cb[cell], one.cr+each*cr[cell], two.cb+each*otherCb[cell], two.cr+each*otherCr[cell]
		}
		return one, two
	}
	const patches = gridSize / patch
	for i := range patches * patches {
		if one, two := means(i%patches*patch, i/patches*patch, patch); one.hueDistance(two) > noise+share*max(one.chroma(), two.chroma()) {
			return false
		}
	}
	// Where two colours meet, a slight shift changes their blend. So only the most colourful mark is judged.
	const mark, marks, leastChroma, leastCosine = 3, gridSize - 2, 8, 0.9
	var own, others tone
	for i := range marks * marks {
		if one, two := means(i%marks, i/marks, mark); one.chroma()+two.chroma() > own.chroma()+others.chroma() {
			own, others = one, two
		}
	}
	weak, strong := min(own.chroma(), others.chroma()), max(own.chroma(), others.chroma())
	return s.ground.chroma() >= coloured || strong < 3*leastChroma && weak < leastChroma || weak > strong/4 && own.cb*others.cb+own.cr*others.cr > leastCosine*weak*strong
}
