package fault

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPanicInAJobReachesItsCaller(t *testing.T) {
	defer func() {
		if r := fmt.Sprint(recover()); !strings.Contains(r, "index out of range [2]") {
			t.Errorf("the caller got %s", r)
		}
	}()
	done := make([]bool, 2)
	Each(3, 2, func(i int) { done[i] = true })
}
