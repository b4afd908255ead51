package testbed

import "github.com/ensue-lsp/ensue/core/fault"

// A Drill is a panic that a test makes on purpose.
type Drill string

// In a test that imports this package, any other panic goes on, so that the test fails.
func init() {
	fault.OnPanic = func(value any) {
		if _, drill := value.(Drill); !drill {
			panic(value)
		}
	}
}
