package rust

import "github.com/ensue-lsp/ensue/plugins/syntax"

// This file has what the adapter knows of the standard library.

// Types, by what they are to their first type argument, or for a map its second.
var (
	pointers = syntax.Set(`Arc Box Cow Lazy LazyCell LazyLock ManuallyDrop MutexGuard Pin Rc Ref RefMut RwLockReadGuard
		RwLockWriteGuard`)
	holders = syntax.Set(`BTreeSet BinaryHeap HashSet IntoIterator Iterator LinkedList Mutex OnceCell OnceLock Option
		RefCell Result RwLock Vec VecDeque`)
	maps = syntax.Set(`BTreeMap HashMap IndexMap`)
)

// markerTraits are the bounds that say nothing of which method a call means.
var markerTraits = syntax.Set(`Clone Copy Debug Default Display Eq Hash Ord PartialEq PartialOrd Send Sized Sync Unpin`)

// The methods of holders and maps.
var (
	// locks give what is held, behind a guard.
	locks = syntax.Set(`borrow borrow_mut lock read write`)
	// takesElement give one of the values that are held.
	takesElement = syntax.Set(`expect get_or_init get_or_insert get_or_insert_with swap_remove unwrap unwrap_or
		unwrap_or_default unwrap_or_else`)
	// keepsElements give another holder of the same values, such as an Option or an iterator.
	keepsElements = syntax.Set(`as_deref as_deref_mut as_mut as_ref as_slice back by_ref chain cloned context copied drain
		filter find first first_mut front get get_mut into_iter into_values iter iter_mut last last_mut map_err max
		max_by_key min min_by_key next nth ok ok_or ok_or_else or or_else peek peekable pop pop_back pop_front rev skip
		skip_while take take_while to_vec values values_mut with_context`)
	// visitsElements pass the values to the closure that is their last argument.
	visitsElements = syntax.Set(`all and_then any filter filter_map find find_map flat_map for_each inspect is_ok_and
		is_some_and map map_or map_or_else max_by max_by_key min_by min_by_key partition position retain skip_while
		sort_by sort_by_key sort_unstable_by sort_unstable_by_key take_while try_for_each`)
)

// commonMembers are the methods of the most used types and traits.
var commonMembers = syntax.Set(`abs add all and any append arg args as_bytes as_mut as_path as_ref as_slice as_str
	borrow borrow_mut build bytes call capacity chain chars checked_add checked_sub clear clone close cmp collect
	contains contains_key count create default deref display drain drop duration_since elapsed end ends_with entry eq
	err exists expect extend extension file_name file_type filter find finish first flush fmt fold from from_str get
	get_mut get_ref hash id index insert into into_inner into_iter is_dir is_empty is_err is_file is_none is_ok is_some
	is_symlink iter iter_mut join keys kind last len lines load lock map matches max metadata min name new next now ok
	open or output parent parse path peek poll pop position push push_str read read_line read_to_end read_to_string recv
	remove replace reserve reset retain rev seek send set shutdown size_hint skip sort source spawn split start
	starts_with status store sub sum swap take to_owned to_string to_vec trim truncate try_from try_into unwrap
	unwrap_or values wait with_capacity write write_all write_fmt write_str zip`)
