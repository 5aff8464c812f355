// SPDX-License-Identifier: GPL-2.0
// C++ functions with overloads, a tagged name, tail calls and exceptions.
#include <stdexcept>
#include <string>
#include <unistd.h>

#define KEPT __attribute__((noipa))

namespace shape {
struct Circle {
	KEPT static int area(int n) { return 3 * n * n; }
	KEPT static int area(int n, char unit) { return area(n + unit); }
};

KEPT std::string name() { return "circle"; }
KEPT void nothing() {}
KEPT int rest(int ms) { return usleep(ms * 1000); }
}

namespace input {
KEPT int check(int n)
{
	if (n % 3 == 0)
		throw std::invalid_argument("a multiple of three");
	return -n;
}

KEPT int parse(int n) { return check(n + 1); }
}

int main()
{
	int caught = 0;

	shape::Circle::area(1);
	shape::Circle::area(1, 'm');
	shape::Circle::area(2, 'm');
	shape::name();
	shape::nothing();
	shape::nothing();
	shape::rest(20);
	// Three of these throw.
	for (int n = 0; n < 9; n++) {
		try {
			input::parse(n);
		} catch (const std::invalid_argument &) {
			caught++;
			usleep(300000);
		}
	}
	input::check(1);
	return caught != 3;
}
