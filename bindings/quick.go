package bindings

type slot[T any] struct{}
