package private

import (
	"cmp"
	"errors"
	"reflect"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/sennit/sennit/internal/mirror"
)

// FileOf returns the parsed file whose code a frame is running, or nil for native code. goja's API tells only the
// file's name, which many scripts may share.
func FileOf(frame goja.StackFrame) *file.File {
	program := programOfFrame(frame)
	if program == nil {
		return nil
	}
	return SourceOf(program)
}

// SourceOf returns the parsed file that a program was compiled from.
func SourceOf(program *goja.Program) *file.File {
	return (*file.File)(reflect.ValueOf(program).Elem().FieldByName("src").UnsafePointer())
}

// IsRunning reports whether a frame runs the code of a function that is written in JavaScript.
func IsRunning(frame goja.StackFrame, function *goja.Object) bool {
	program := ProgramOf(function)
	return program != nil && program == programOfFrame(frame)
}

func programOfFrame(frame goja.StackFrame) *goja.Program {
	return (*goja.Program)(reflect.ValueOf(frame).FieldByName("prg").UnsafePointer())
}

func checkFrames(vm *goja.Runtime) error {
	err := cmp.Or(
		mirror.HasField[*goja.Program](reflect.TypeFor[goja.StackFrame](), "prg"),
		mirror.HasField[*file.File](reflect.TypeFor[goja.Program](), "src"),
	)
	if err != nil {
		return err
	}
	parsed, err := goja.Parse("", "throw 0")
	if err != nil {
		return err
	}
	program, err := goja.CompileAST(parsed, false)
	if err != nil {
		return err
	}
	_, err = vm.RunProgram(program)
	if thrown, ok := errors.AsType[*goja.Exception](err); !ok || FileOf(thrown.Stack()[0]) != parsed.File {
		return errors.New("a stack frame does not point at the file that was parsed")
	}
	return nil
}
