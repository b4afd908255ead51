# rust-analyzer for the tests, with the cargo, rustc and library source that it needs. They are Debian's packages,
# unpacked into .tools, so this needs no root and leaves the system as it is.
RUST := rust-web-analyzer rust-web-src cargo-web
# Given this manifest, the server has cargo resolve the standard library, which fails offline: Debian's copy lacks the
# crates for its tests. The server then expands no standard macro. Without it, it goes by the library's known layout.
rust_manifest := usr/lib/rustlib/src/rust/library/Cargo.toml
rust := $(call stamp,rust,$(RUST) $(rust_manifest))

rust_apt = apt-get -qq -o Dir::State::Lists="$(TOOLS)/rust/lists" -o Dir::Cache="$(TOOLS)/rust/cache" \
	-o Dir::Cache::archives=archives -o Debug::NoLocking=true -o APT::Sandbox::User=$$(id -un)

# Only Debian has them under these names. Elsewhere the tests use the rust-analyzer on PATH, or skip.
tools: $(if $(shell grep -s '^ID=debian' /etc/os-release),$(rust))
differential: $(if $(shell grep -s '^ID=debian' /etc/os-release),$(rust))

$(rust):
	rm -rf .tools/rust && mkdir -p .tools/bin .tools/rust/lists/partial .tools/rust/cache/archives/partial
	$(rust_apt) update
	$(rust_apt) install --yes --reinstall --download-only --no-install-recommends $(RUST) rustc-web libstd-rust-web-dev
	for package in .tools/rust/cache/archives/*.deb; do dpkg-deb --extract "$$package" .tools/rust || exit 1; done
	rm -rf .tools/rust/lists .tools/rust/cache .tools/rust/$(rust_manifest)
	printf '#!/bin/sh\nusr="%s"\nexport PATH="$$usr/bin:$$PATH" LD_LIBRARY_PATH="$$(echo "$$usr"/lib/*-linux-gnu)" CARGO_NET_OFFLINE=true\nexec "$$usr/bin/rust-analyzer" "$$@"\n' "$(TOOLS)/rust/usr" > .tools/bin/rust-analyzer
	chmod +x .tools/bin/rust-analyzer
	touch $@
