CREATE TABLE tournament (
  program TEXT NOT NULL, created TEXT NOT NULL, rerun TEXT NOT NULL,
  seed TEXT NOT NULL, commitment TEXT NOT NULL, hide_seed INTEGER NOT NULL,
  variant TEXT NOT NULL, target INTEGER NOT NULL, players INTEGER NOT NULL, final_round INTEGER NOT NULL,
  games INTEGER NOT NULL, tables INTEGER NOT NULL, scoring TEXT NOT NULL,
  start_timeout_ns INTEGER NOT NULL, move_timeout_ns INTEGER NOT NULL, move_average_ns INTEGER NOT NULL,
  max_faults INTEGER NOT NULL, memory_bytes INTEGER NOT NULL,
  first_batch INTEGER NOT NULL, largest_batch INTEGER NOT NULL, window_games INTEGER NOT NULL,
  allow_read TEXT NOT NULL, secrets TEXT NOT NULL, digest TEXT NOT NULL, checksum TEXT NOT NULL
) STRICT;
CREATE TABLE bots (
  id INTEGER PRIMARY KEY, name TEXT NOT NULL,
  spec TEXT NOT NULL, dir TEXT NOT NULL, content_hash TEXT NOT NULL, sandbox TEXT NOT NULL, late INTEGER NOT NULL,
  mode TEXT NOT NULL, warning TEXT NOT NULL, excluded TEXT NOT NULL, policy BLOB
) STRICT;
CREATE TABLE batches (
  bots TEXT NOT NULL, first_deal INTEGER NOT NULL, leg INTEGER NOT NULL, deals INTEGER NOT NULL,
  seats TEXT NOT NULL, wins TEXT NOT NULL, hash BLOB NOT NULL, forfeits BLOB, decisions BLOB,
  PRIMARY KEY (bots, first_deal, leg)
) STRICT;
CREATE TABLE faults (
  bots TEXT NOT NULL, first_deal INTEGER NOT NULL, leg INTEGER NOT NULL, deal INTEGER NOT NULL, bot INTEGER NOT NULL,
  kind TEXT NOT NULL, message TEXT NOT NULL, advice TEXT NOT NULL, output TEXT NOT NULL,
  PRIMARY KEY (bots, first_deal, leg, deal, bot)
) STRICT;
CREATE TABLE rounds (
  bots TEXT NOT NULL, first_deal INTEGER NOT NULL, deals INTEGER NOT NULL, mean TEXT NOT NULL, scatter TEXT NOT NULL,
  PRIMARY KEY (bots, first_deal)
) STRICT, WITHOUT ROWID;
CREATE TABLE solved (
  bots TEXT PRIMARY KEY, moving_first REAL NOT NULL, moving_second REAL NOT NULL
) STRICT, WITHOUT ROWID;
