package main

// briefRounds is the number of rounds for commands that take only milliseconds.
const briefRounds = 30

// startupSection times the smallest program from source to exit.
func startupSection(b *bench) error {
	times, err := race(briefRounds, repeat(b.command, "run", "bench/hello.qz"), repeat("node", "-e", "0"))
	if err != nil {
		return err
	}
	table{
		{"Command", "Time"},
		{"`quartz run hello.qz`", number(times[0])},
		{"`node -e 0`", number(times[1])},
	}.print("Start-up", "Median milliseconds of the whole process.")
	b.atMost("`quartz run hello.qz` time over `node -e 0`", times[0]/times[1], 0.5, "x")
	return nil
}
