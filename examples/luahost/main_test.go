package main

func Example() {
	main()
	// Output: C.in
}
