// Package resident shrinks the resident set of ensue's own programs. A plugin need not call it.
package resident

// DropFilePages unmaps the pages of the program and of its libraries that are still as they are on disk.
//
// Linux maps up to two megabytes around each page that is read, so starting up leaves nearly all of a program
// resident, and loading a model leaves its embedded file. The pages stay in the system's cache for as long as that has
// room, and those that are needed again come back without a read from disk. On other systems it does nothing.
func DropFilePages() { dropFilePages() }
