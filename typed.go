package quartz

import (
	"context"
	"fmt"
	"reflect"

	"quartz/internal/abi"
)

// maxTyped is the most parameters of a typed function.
const maxTyped = 3

// Func0 returns an export as a Go function, after checking its types. R is any for a function that
// gives nothing. If the types are all bools and numbers, a call allocates nothing.
func Func0[R any](in *Instance, name string) (func(context.Context) (R, error), error) {
	e, err := newTyped[R](in, name)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (R, error) {
		if e.isPlain {
			bits, err := e.runPlain(ctx, 0, 0, 0)
			return decode[R](bits), err
		}
		return e.callBoxed(ctx)
	}, nil
}

// Func1 is [Func0] for one parameter.
func Func1[A, R any](in *Instance, name string) (func(context.Context, A) (R, error), error) {
	e, err := newTyped[R](in, name, reflect.TypeFor[A]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A) (R, error) {
		if e.isPlain {
			bits, err := e.runPlain(ctx, encode(a), 0, 0)
			return decode[R](bits), err
		}
		return e.callBoxed(ctx, a)
	}, nil
}

// Func2 is [Func0] for two parameters.
func Func2[A, B, R any](in *Instance, name string) (func(context.Context, A, B) (R, error), error) {
	e, err := newTyped[R](in, name, reflect.TypeFor[A](), reflect.TypeFor[B]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B) (R, error) {
		if e.isPlain {
			bits, err := e.runPlain(ctx, encode(a), encode(b), 0)
			return decode[R](bits), err
		}
		return e.callBoxed(ctx, a, b)
	}, nil
}

// Func3 is [Func0] for three parameters. [Instance.Call] takes any number.
func Func3[A, B, C, R any](in *Instance, name string) (func(context.Context, A, B, C) (R, error), error) {
	e, err := newTyped[R](in, name, reflect.TypeFor[A](), reflect.TypeFor[B](), reflect.TypeFor[C]())
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a A, b B, c C) (R, error) {
		if e.isPlain {
			bits, err := e.runPlain(ctx, encode(a), encode(b), encode(c))
			return decode[R](bits), err
		}
		return e.callBoxed(ctx, a, b, c)
	}, nil
}

// A typed is an export whose result fits R.
type typed[R any] struct {
	*export
	isPlain bool // each Go value is its WebAssembly value, so none needs a check
}

func newTyped[R any](in *Instance, name string, params ...reflect.Type) (*typed[R], error) {
	e, err := in.export(name)
	if err != nil {
		return nil, err
	}
	isPlain := func(t *abi.Type, goType reflect.Type) bool {
		return t.Kind < abi.String && plainTypes[t.Kind] == goType
	}
	result := reflect.TypeFor[R]()
	ok := len(params) == len(e.Type.Params) && fits(successOf(e.Type.Elem), result, reflect.Pointer)
	// decode leaves an any nil, unless it is as small as a number.
	plain := e.Type.Elem.Kind == abi.Nothing && result.Size() > 8 || isPlain(e.Type.Elem, result)
	for i, param := range params {
		ok = ok && fits(e.Type.Params[i], param, reflect.Func)
		plain = ok && plain && isPlain(e.Type.Params[i], param)
	}
	if !ok {
		return nil, fmt.Errorf("%s is a %s, not a %s", name, e.Type.Name, reflect.FuncOf(params, []reflect.Type{result}, false))
	}
	return &typed[R]{e, plain}, nil
}

func (e *typed[R]) callBoxed(ctx context.Context, args ...any) (result R, err error) {
	value, err := e.call(ctx, nil, args)
	if err != nil {
		return result, err
	}
	v, err := assign(successOf(e.Type.Elem), value, reflect.TypeFor[R]())
	if err != nil {
		return result, fmt.Errorf("the result of %s: %w", e.Name, err)
	}
	reflect.ValueOf(&result).Elem().Set(v)
	return result, nil
}
