// SPDX-License-Identifier: GPL-2.0

// The stack of this program has to grow, and so moves, while handle() runs.
package main

import "fmt"

//go:noinline
func sum(n int) int {
	var ballast [512]int

	if n == 0 {
		return 0
	}
	ballast[n] = n
	return sum(n-1) + ballast[n]
}

//go:noinline
func finish(total int) { fmt.Println(total) }

//go:noinline
func handle() { finish(sum(200)) }

func main() { handle() }
