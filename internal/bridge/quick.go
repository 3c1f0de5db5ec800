package bridge

// A function that takes and gives only booleans, numbers and text can skip the
// frame: the adapter fills Slots and reads the result from them. Whatever does not
// fit at once, and so every error in a conversion, goes the ordinary way.

// None is no value.
type None = struct{}

// Slot holds one value, in the field for its form.
type Slot struct {
	Nothing None
	Text    string
	Float   float64
	Integer int
	Bool    bool
}

// Slots holds the arguments of one call, and then its result in the first.
type Slots [3]Slot

// Quick is a function's way round the frame.
type Quick struct {
	Params []Form
	Result Form
	Call   func(*Slots) error
}

// SetNumber stores an argument that is a number, and reports whether it fits the form.
func (s *Slot) SetNumber(form Form, number float64) bool {
	s.Float, s.Integer = number, int(number)
	return form == FormFloat || form == FormInteger && float64(s.Integer) == number && -MaxExact <= number && number <= MaxExact
}

// QuickResult writes a result that the adapter has no shorter way for.
func (fn *Function) QuickResult(f Frame, result *Slot) (Value, error) {
	switch fn.Quick.Result {
	case FormText:
		value, err := f.NewText(result.Text)
		if err != nil {
			return nil, Within(err, fn.title()+": result")
		}
		return value, nil
	case FormFloat:
		return f.NewNumber(result.Float), nil
	case FormInteger:
		return WriteInt(f, int64(result.Integer)), nil
	case FormBool:
		return f.NewBool(result.Bool), nil
	}
	return f.Nothing(), nil
}
