package sdk

// Version is the version of ensue, its SDK and the plugins that come with it.
const Version = "0.1.0"
