package workspace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/git"
)

// This file lists what is left out for its name, whatever the project's ignore files say.

func patternsOf(list string) git.Patterns {
	return git.ParsePatterns(strings.Join(strings.Fields(list), "\n"), true)
}

// Other people's code, and the output of tools.
var notOwn = patternsOf(`
	.git .hg/ .svn/ .jj/
	node_modules/ bower_components/ .venv/ site-packages/ __pycache__/ .tox/
	*.min.js *.min.css *.js.map *.mjs.map *.cjs.map *.ts.map *.css.map
	*.lock package-lock.json pnpm-lock.yaml go.sum`)

// Files of these names hold secrets even if they end like source code, as .env.js does.
var environmentFiles = patternsOf(`.env .env.* .env-* .env_* .envrc .envrc.* .flaskenv .dev.vars .dev.vars.*`)

// The files in which tools keep keys, tokens and passwords.
var secretFiles = patternsOf(`
	*.env *.env.* .netrc _netrc .authinfo .git-credentials .htpasswd .htdigest .vault-token .vault_pass*
	.npmrc .yarnrc .yarnrc.yml .pypirc .pgpass pgpass.conf .pg_service.conf .my.cnf .mylogin.cnf
	.s3cfg .boto .dockercfg .terraformrc terraform.rc .databrickscfg .sentryclirc .*_history .histfile
	*.pem *.key *.p8 *.p12 *.pfx *.pkcs12 *.ppk *.jks *.jceks *.keystore *.keytab *.kdbx *.ovpn *.gpg *.agekey
	*.tfvars *.tfvars.json *.tfstate *.tfstate.* *.publishsettings *.kubeconfig kubeconfig kubeconfig.*
	id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key *_rsa *_ed25519
	*.secret *.secrets *.credentials *.token auth.json token.json tokens.json
	service-account*.json service_account*.json serviceaccountkey*.json *-service-account*.json *-adminsdk-*.json
	local.settings.json key.properties keystore.properties rclone.conf wp-config.php`)

// The same, where only the folder tells.
var toolFolders = patternsOf(`
	**/.docker/config.json **/.config/gh/hosts.yml **/.m2/settings*.xml **/.gradle/gradle.properties
	**/.bundle/config **/.config/gcloud/ .ssh/ .aws/ .azure/ .gnupg/ .kube/ .password-store/`)

// Folders of these names hold source code as often as secrets, so only their other files are left out.
var secretFolders = patternsOf(`secret/ secrets/ .secrets/ credentials/ .credentials/ creds/`)

// A data file holds secrets if its name says so, as in credentials.yml, client_secret_42.json or dbPasswords.txt.
var (
	secretWord = regexp.MustCompile(
		`(^|[^a-z])(secrets?|credentials?|creds|passwords?|passwd|(api|private|access)[-_ ]?(keys?|tokens?))([^a-z]|$)`)
	wordBoundary = regexp.MustCompile(`([a-z])([A-Z])`)
	dataTypes    = strings.Fields(`. .json .jsonc .json5 .yml .yaml .toml .ini .cfg .conf .config .properties .xml
		.plist .txt .csv .tsv .enc .hcl .tfrc .sh .bash .zsh .fish .ps1 .bat .local .dev .prod .production`)
)

// Source code, and the files that say how it is built. Shell scripts are missing on purpose: one named
// secrets.sh usually exports them.
var sourceFiles = patternsOf(`
	*.go *.py *.pyi *.pyx *.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.astro
	*.java *.kt *.kts *.scala *.groovy *.clj *.cs *.fs *.vb *.c *.h *.cc *.cpp *.cxx *.hh *.hpp *.m *.mm
	*.rs *.swift *.zig *.dart *.rb *.php *.pl *.pm *.lua *.ex *.exs *.erl *.hs *.ml *.mli *.jl *.r *.nim
	*.s *.asm *.cu *.d *.f90 *.pas *.elm *.cr *.gleam *.rkt *.scm *.lisp *.el *.vim *.cljs *.sol *.v *.sv *.vhd
	*.thrift *.proto *.graphql *.html *.css *.scss *.rst readme.md
	go.mod package.json tsconfig*.json pyproject.toml cargo.toml pom.xml *.gradle *.csproj
	makefile cmakelists.txt build *.bazel
	!wp-config.php`)

// Editors and people leave copies, such as .npmrc~ and credentials.yml.bak.
var copySuffix = regexp.MustCompile(`(?i)(~|\.(bak|backup|old|orig|save|tmp))+$`)

// isSecret reports whether the path of a file, with slashes, says that it may hold secrets.
//
// It looks for a tool's folder, such as .ssh, in the whole path, since an editor can have it as its root.
// Other folders count only within the project, which may itself lie below a folder named secrets.
func isSecret(whole, inProject string) bool {
	whole = copySuffix.ReplaceAllString(whole, "")
	base := path.Base(whole)
	switch {
	case environmentFiles.Covers(base, false):
		return true
	case sourceFiles.Covers(base, false):
		return false
	case secretFiles.Covers(base, false) || toolFolders.Covers(whole, false):
		return true
	case secretFolders.Covers(inProject, false):
		return true
	}
	words := strings.ToLower(wordBoundary.ReplaceAllString(base, "$1 $2"))
	extension := "." + strings.TrimPrefix(path.Ext(strings.TrimPrefix(words, ".")), ".")
	return slices.Contains(dataTypes, extension) && secretWord.MatchString(words)
}
