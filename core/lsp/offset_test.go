package lsp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestOneOffsetIsThatOfTheWholeMap(t *testing.T) {
	const lines = 300
	for _, line := range []string{"é𝄞 = 1\n", "a = 1\r\n", "a\rb\n", "\n", strings.Repeat("x", 1023) + "\n"} {
		for _, encoding := range []Encoding{UTF8, UTF16, {Unit: UTF16.Unit, CRIsText: true}} {
			content := strings.Repeat(line, lines) + "last"
			whole := encoding.Map(content)
			for number := -1; number < lines+3; number++ {
				position := gjson.Parse(fmt.Sprintf(`{"line": %d, "character": %d}`, number, number%9))
				if got, want := encoding.Offset(content, position), whole.Offset(position); got != want {
					t.Fatalf("%v in lines of %.9q: %s is at %d, want %d", encoding, line, position, got, want)
				}
			}
		}
	}
}
