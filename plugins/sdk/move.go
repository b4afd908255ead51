package sdk

// FileMoved is the trigger that holds while [Pass.Moves] has any. A move is no edit, so a composition with this
// trigger also runs when there is none, and [Pass.Edits] is then empty.
const FileMoved Trigger = "file-moved"

// A FileMove says that the user has renamed a file or moved it, in the editor or outside. A folder that moves gives
// one for each file. A checkout or a pull may give some too, after which nothing is left to do.
//
// The editor may still have a buffer for From, which the host then gives as a file of the project.
type FileMove struct {
	// ID serves as a [Suggestion.Cause]. No edit has the same, and a later move or edit has a greater one.
	ID int
	// To is where the file is now. One that has moved twice has a FileMove from each of its earlier paths.
	From, To string
}

// PackageFollowsFolder says that a file's [Facts.Package] must end as its folder does, and that a file must be named
// for the public type in it.
const PackageFollowsFolder Trait = "package-follows-folder"
