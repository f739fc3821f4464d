CREATE TABLE channels (name TEXT PRIMARY KEY COLLATE NOCASE, body TEXT NOT NULL);

CREATE TABLE conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    chat TEXT NOT NULL,
    thread TEXT NOT NULL,
    direct INTEGER NOT NULL,
    token TEXT NOT NULL DEFAULT '',
    task TEXT,
    waiting INTEGER NOT NULL DEFAULT 0, -- The task's last message came from here.
    UNIQUE (channel, chat, thread)
);
CREATE INDEX conversations_by_task ON conversations (task);

CREATE TABLE chat_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    chat TEXT NOT NULL,
    message TEXT NOT NULL,
    conversation INTEGER NOT NULL,
    body TEXT, -- NULL once it has been acted on.
    at REAL NOT NULL,
    last_post INTEGER NOT NULL,
    UNIQUE (channel, chat, message)
);
CREATE INDEX unread_chat_messages ON chat_messages (channel, id) WHERE body IS NOT NULL;

CREATE TABLE chat_news (seq INTEGER PRIMARY KEY, conversation INTEGER);

CREATE TABLE chat_posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL,
    body TEXT NOT NULL,
    at REAL NOT NULL,
    task TEXT,
    ask TEXT,
    state TEXT NOT NULL DEFAULT 'due',
    problem TEXT NOT NULL DEFAULT ''
);
CREATE INDEX chat_posts_by_state ON chat_posts (state);
CREATE INDEX chat_posts_by_conversation ON chat_posts (conversation);
