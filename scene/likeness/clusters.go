package likeness

import (
	"image"
	"slices"
	"sync/atomic"
)

// cluster is blots that are closer to one another than to any others. Where one icon ends and the next
// begins changes with the scale, so a search tries every cluster, from single blots up to rows of icons.
type cluster struct {
	blot
	picture *image.YCbCr
	// drawn is made once, for all the patterns that are compared with it, and for as long as its pixels stay.
	drawn *atomic.Pointer[drawing]
}

func newCluster(picture *image.YCbCr, b blot) cluster {
	return cluster{b, picture, new(atomic.Pointer[drawing])}
}

func (c cluster) drawing() *drawing {
	if c.drawn.Load() == nil {
		c.drawn.Store(newDrawing(c.picture, c.rect, groundOf(c.picture, c.rect.Inset(-1))))
	}
	return c.drawn.Load()
}

// widestGap is the most pixels between the strokes of an icon.
const widestGap = 12

// links are pairs of blots, by the gap between them.
type links [widestGap + 1][][2]int

// findClusters joins blots of about one strength. On a dark ground a coloured stroke is far fainter than a white one, so it joins those too.
func findClusters(picture *image.YCbCr, blots []blot) (clusters []cluster) {
	const faintestStroke = 6 // times fainter
	blots = slices.DeleteFunc(slices.Clone(blots), func(b blot) bool { return side(b.rect) > largestIcon })
	slices.SortFunc(blots, func(a, b blot) int { return a.rect.Min.Y - b.rect.Min.Y })
	var even, all links
	for i, b := range blots {
		reach := min(2*side(b.rect), widestGap)
		for j := i + 1; j < len(blots) && blots[j].rect.Min.Y <= b.rect.Max.Y+reach; j++ {
			apart := gap(b.rect, blots[j].rect)
			if apart > reach || apart > 2*side(blots[j].rect) || !b.suits(blots[j], faintestStroke) {
				continue
			}
			all[apart] = append(all[apart], [2]int{i, j})
			if b.suits(blots[j], evenStrokes) {
				even[apart] = append(even[apart], [2]int{i, j})
			}
		}
	}
	listed := map[image.Rectangle]bool{}
	for _, b := range slices.Concat(even.join(blots), all.join(blots)) {
		if !listed[b.rect] {
			listed[b.rect] = true
			clusters = append(clusters, newCluster(picture, b))
		}
	}
	return clusters
}

// join lists what single linkage makes of some blots at each gap, the closest first.
func (l *links) join(blots []blot) (joined []blot) {
	// The letters of a word are mostly closer than narrowest.
	const narrowest, smallest = 2, 3
	blots = slices.Clone(blots)
	leader, listed := make([]int, len(blots)), make([]image.Rectangle, len(blots))
	for i := range leader {
		leader[i] = i
	}
	leaderOf := func(i int) int {
		for leader[i] != i {
			i, leader[i] = leader[i], leader[leader[i]]
		}
		return i
	}
	for apart, pairs := range l {
		for _, pair := range pairs {
			a, b := leaderOf(pair[0]), leaderOf(pair[1])
			leader[b], blots[a].rect, blots[a].peak = a, blots[a].rect.Union(blots[b].rect), max(blots[a].peak, blots[b].peak)
		}
		for i, b := range blots {
			if apart+1 >= narrowest && leader[i] == i && listed[i] != b.rect && side(b.rect) >= smallest && side(b.rect) <= largestIcon {
				listed[i], joined = b.rect, append(joined, b)
			}
		}
	}
	return joined
}
