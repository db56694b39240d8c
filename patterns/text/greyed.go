package text

import "context"

type greyedKey struct{}

// OrGreyed returns a context in which every search for a phrase accepts it greyed out too.
func OrGreyed(ctx context.Context) context.Context { return context.WithValue(ctx, greyedKey{}, true) }

// AcceptsGreyed reports whether a context comes from OrGreyed.
func AcceptsGreyed(ctx context.Context) bool { return ctx.Value(greyedKey{}) != nil }
