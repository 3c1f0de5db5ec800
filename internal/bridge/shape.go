package bridge

// Form is one of the closed set of types that a declaration can use.
type Form uint8

// The forms of Shape.
const (
	FormNothing Form = iota
	FormBool
	FormInteger
	FormInt64
	FormID
	FormPosition
	FormFloat
	FormText
	FormWord // one of Words
	FormBytes
	FormUnits16
	FormUnits32
	FormVector
	FormList     // of Item
	FormMap      // of Item
	FormOptional // Item or no answer
	FormNullable // Item, or null in its place
	FormOneOf    // Choices
	FormOptions  // Fields
	FormRecord   // Fields
	FormObject   // Class, and the Fields of a shared struct
	FormCallback // from Fields to Item
	FormData

	// The remaining forms describe a host's Go values and the results of async functions. No declaration has them.

	FormNull       // what stands for nothing in a list or map
	FormFalse      // only that value
	FormNever      // a Go type that does not convert
	FormHandle     // any shared Go value
	FormTime       // text, or on the way in a date too
	FormTypedArray // of any kind of number
	FormPair       // the two Choices, as an iterator gives a key and a value
	FormTask       // a promise or task of Item
	FormAlias      // a Name for Item, which refers to it
)

// Shape describes a type, for help and editor stubs.
type Shape struct {
	Form    Form
	Name    string
	Item    *Shape
	Choices []*Shape
	Words   []string
	Fields  []Field
	Class   *Class
	// Option and Word, if set, say that a one-of is its second choice just when that option is that word.
	Option, Word string
	// Length, if not zero, is the only length that a list may have.
	Length int
	// IntegerKeys says that the keys of a map are the digits of integers.
	IntegerKeys bool
	// Input is the record that takes this record or object back from a script.
	Input *Shape
}

// Field is a parameter, an option or a field of a record.
type Field struct {
	Name     Name
	Doc      string
	Shape    *Shape
	Optional bool
	// Variadic marks a last parameter that takes any number of values.
	Variadic bool
	// Assigned is what a script may assign to a field of an object.
	Assigned *Shape
}
