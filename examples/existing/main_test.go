package main

func Example() {
	main()
	// Output:
	// fromLua
	// fromJS
}
