"""Try this: begin a line with config.timeout =, and press Alt+N or Alt+W."""


def load(config, env, defaults):
    config.host = env.lookup("host", defaults.host)
    config.port = env.lookup("port", defaults.port)
    config.user = env.lookup("user", defaults.user)
    config.name = env.lookup("name", defaults.name)
    return config
