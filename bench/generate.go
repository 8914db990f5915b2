package main

import (
	"strconv"
	"strings"
)

// A pattern is a program of any length: its unit is repeated between its head and its tail. In a
// unit, # is its number from 1, and ^ the number before; in the tail, # is the last number.
type pattern struct{ head, unit, tail string }

func (p pattern) expand(units int) string {
	var text strings.Builder
	text.WriteString(p.head)
	for i := 1; i <= units; i++ {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(p.unit, "#", strconv.Itoa(i)), "^", strconv.Itoa(i-1)))
	}
	text.WriteString(strings.ReplaceAll(p.tail, "#", strconv.Itoa(units)))
	return text.String()
}

// A generator is a program for timing compilers, and perhaps its twin in Go, line for line. All of
// it is reachable, and what it computes depends on its arguments, so none of it can be folded away.
type generator struct{ quartz, golang pattern }

func (g generator) unitsFor(lines int) int { return lines / strings.Count(g.quartz.unit, "\n") }

var manyFunctions = generator{
	quartz: pattern{
		head: `fun step0(seed: i32): i32 {
    return seed;
}
`,
		unit: `
struct Account# {
    name: string,
    balance: i32,
    history: vec[i32],
}

fun deposit#(account: Account#, amount: i32) {
    if amount % 3 == 0 {
        account.balance += amount * #;
    } else if amount > account.balance {
        account.balance -= amount / 2;
    } else {
        account.history.push(amount);
    }
}

fun audit#(account: Account#): i32 {
    let sum = account.name.length;
    for entry in account.history {
        sum = sum * 31 + entry;
    }
    return sum + account.balance;
}

fun step#(seed: i32): i32 {
    let account = Account# { name: "account #", balance: seed, history: make[vec[i32]]() };
    for i in 0..(seed & 7) + 3 {
        deposit#(account, seed + i * 7);
    }
    let result = audit#(account);
    while result > 100000 {
        result = result / 3 + #;
        deposit#(account, result);
        result -= #;
    }
    return step^(result + audit#(account) % 1000);
}
`,
		tail: `
fun main() {
    println("{}", step#(args().length));
}
`,
	},
	golang: pattern{
		head: `package main

import (
	"os"
	"strconv"
)

func step0(seed int32) int32 {
	return seed
}
`,
		unit: `
type Account# struct {
	name    string
	balance int32
	history []int32
}

func deposit#(account *Account#, amount int32) {
	if amount%3 == 0 {
		account.balance += amount * #
	} else if amount > account.balance {
		account.balance -= amount / 2
	} else {
		account.history = append(account.history, amount)
	}
}

func audit#(account *Account#) int32 {
	sum := int32(len(account.name))
	for _, entry := range account.history {
		sum = sum*31 + entry
	}
	return sum + account.balance
}

func step#(seed int32) int32 {
	account := &Account#{name: "account #", balance: seed}
	for i := range seed&7 + 3 {
		deposit#(account, seed+i*7)
	}
	result := audit#(account)
	for result > 100000 {
		result = result/3 + #
		deposit#(account, result)
		result -= #
	}
	return step^(result + audit#(account)%1000)
}
`,
		tail: `
func main() {
	os.Stdout.WriteString(strconv.Itoa(int(step#(int32(len(os.Args))))) + "\n")
}
`,
	},
}

var oneFunction = generator{quartz: pattern{
	head: `fun main() {
    let values = make[vec[i32]](1, 2, 3);
    let total0 = args().length;
`,
	unit: `    let total# = total^ * 31 + #;
    if total# % 5 == 0 {
        values.push(total#);
    } else {
        total# += values.(values.length - 1);
    }
    for i in 0..total# & 3 {
        total# += i.to_string().length;
    }
    values.(0) = total#;
`,
	tail: `    println("{} {}", total#, values.length);
}
`,
}}
