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
	FormObject   // Class
	FormCallback // from Fields to Item
	FormData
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
}

// Field is a parameter, an option or a field of a record.
type Field struct {
	Name     Name
	Doc      string
	Shape    *Shape
	Optional bool
}
