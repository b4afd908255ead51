package sdk

// ServerRenamed is the trigger that holds while [Pass.Renames] has any. Such a rename is no edit of the user's, so a
// composition with this trigger also runs when [Pass.Edits] is empty.
const ServerRenamed Trigger = "server-renamed"

// A ServerRename says that the user has had the language server rename a symbol. The server has then seen to the code
// that it knows. The editor may not have made the changes, or the user may have undone them: check the text.
type ServerRename struct {
	// ID serves as a [Suggestion.Cause], as that of a [FileMove] does.
	ID       int
	Old, New string
	// Path is one of the changed files, and Offset is where it got the new name. Later edits do not move that.
	Path   string
	Offset int
}
