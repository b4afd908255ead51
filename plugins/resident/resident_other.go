//go:build !linux

package resident

func dropFilePages() {}
