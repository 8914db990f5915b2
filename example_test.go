package quartz_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"testing/fstest"
	"time"

	"quartz"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// program stands for an embed.FS or an os.DirFS.
func program(text string) fstest.MapFS { return fstest.MapFS{"main.qz": {Data: []byte(text)}} }

func Example() {
	files := program(`
		declare fun upper(text: string): string;

		@[ffi_export("greet")]
		fun greet(name: string): string {
			return "Hello, " + upper(name) + "!";
		}`)
	ctx := context.Background()
	module := must(quartz.Compile(ctx, files, "main.qz", nil))
	defer module.Close()
	instance := must(module.Instantiate(ctx, &quartz.Config{Imports: map[string]any{"upper": strings.ToUpper}}))
	defer instance.Close()
	fmt.Println(instance.Call(ctx, "greet", "Zoë"))
	// Output: Hello, ZOË! <nil>
}

func ExampleModule_Instantiate() {
	ctx := context.Background()
	module := must(quartz.Compile(ctx, program(`fun main() { println("{}", args().(1)); }`), "main.qz", nil))
	defer module.Close()
	instance := must(module.Instantiate(ctx, &quartz.Config{Args: []string{"echo", "from main"}, Stdout: os.Stdout}))
	defer instance.Close()
	// Output: from main
}

func ExampleModule_Instantiate_timeout() {
	module := must(quartz.Compile(context.Background(), program(`fun main() { while true {} }`), "main.qz", nil))
	defer module.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err := module.Instantiate(ctx, nil)
	fmt.Println(err)
	// Output: context deadline exceeded
}

func ExampleFunc2() {
	ctx := context.Background()
	module := must(quartz.Compile(ctx, program(`@[ffi_export("divide")] fun divide(a: i32, b: i32): i32 { return a / b; }`), "main.qz", nil))
	defer module.Close()
	instance := must(module.Instantiate(ctx, nil))
	defer instance.Close()
	divide := must(quartz.Func2[int32, int32, int32](instance, "divide"))
	fmt.Println(divide(ctx, 84, 2))
	fmt.Println(divide(ctx, 1, 0))
	// Output:
	// 42 <nil>
	// 0 main.qz:1: panic: division by zero
}

func ExampleCallback() {
	files := program(`
		declare fun on_word(handler: fun[(string), i32]);

		fun main() {
			let letters = 0;
			on_word(fun (word: string): i32 {
				letters += word.length;
				return letters;
			});
		}`)
	ctx := context.Background()
	module := must(quartz.Compile(ctx, files, "main.qz", nil))
	defer module.Close()
	var handler *quartz.Callback
	instance := must(module.Instantiate(ctx, &quartz.Config{Imports: map[string]any{
		"on_word": func(callback *quartz.Callback) { handler = callback },
	}}))
	defer instance.Close()
	fmt.Println(handler.Call(ctx, "one"))
	fmt.Println(handler.Call(ctx, "three"))
	// Output:
	// 3 <nil>
	// 8 <nil>
}
