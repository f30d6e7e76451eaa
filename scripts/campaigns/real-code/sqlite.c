// Works the B-trees, the planner, the built-in functions and the extensions, and prints every row.
#include "driver.h"
#include <sqlite3.h>

static const char *const WORK[] = {
    "PRAGMA page_size = 1024; PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF; PRAGMA cache_size = 50",
    "CREATE TABLE t(id INTEGER PRIMARY KEY, k INT, x REAL, s TEXT COLLATE NOCASE, b BLOB)",
    "WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 20000)"
    " INSERT INTO t SELECT i, i * 7919 % 1009, sin(i) * i, printf('Word%d é%x w%d', i % 97, i * 40503, i % 13),"
    " zeroblob(i % 211 * (i % 17)) FROM n",
    "CREATE INDEX tk ON t(k, x); CREATE INDEX ts ON t(s); PRAGMA journal_mode = WAL",
    "UPDATE t SET s = upper(s) || hex(k) WHERE id % 3 = 0; DELETE FROM t WHERE k % 5 = 1",
    "SAVEPOINT p; DELETE FROM t WHERE id > 9000; ROLLBACK TO p; RELEASE p; ANALYZE",
    "CREATE TABLE u(a, b, c, PRIMARY KEY(b, a)) WITHOUT ROWID; INSERT INTO u SELECT id, k, s FROM t WHERE id % 4 = 0",
    "CREATE TRIGGER g AFTER UPDATE ON u BEGIN UPDATE t SET x = x / 3 WHERE id = new.a; END",
    "INSERT INTO u SELECT id, k, s FROM t WHERE id < 900 ON CONFLICT DO UPDATE SET c = lower(c) RETURNING *",
    "ALTER TABLE u RENAME COLUMN c TO d; ALTER TABLE u ADD COLUMN e DEFAULT 2.5",
    "SELECT k % 50, count(*), quote(sum(x)), min(s), max(length(b)) FROM t GROUP BY 1 ORDER BY 3",
    "SELECT count(*), total(p.x) FROM t p JOIN u ON p.k = u.b LEFT JOIN t q ON q.id = u.a + 1 WHERE p.id < 2000",
    "SELECT id, rank() OVER w, avg(x) OVER w FROM t WHERE id < 500 WINDOW w AS (ORDER BY k, id ROWS 5 PRECEDING)",
    "SELECT k FROM t WHERE s LIKE '%d1_ %' EXCEPT SELECT b FROM u WHERE d GLOB '*[a-c]?' OR a IN (4, 8, 12)",
    "SELECT replace(s, 'w', 'vv'), instr(s, '3'), unhex(hex(s)), quote(CAST(s AS BLOB)), trim(s, 'W1'), round(x, 3),"
    " printf('%,d %20.12e', id * 99991, x), datetime(id * 86399, 'unixepoch', '+1 month') FROM t WHERE id < 300",
    "SELECT fullkey, atom FROM json_tree((SELECT jsonb_group_array(json_object('s', s, 'x', x)) FROM t WHERE k = 7))",
    "CREATE VIRTUAL TABLE f USING fts5(s, tokenize = porter, prefix = 2); INSERT INTO f SELECT s FROM t",
    "DELETE FROM f WHERE rowid % 7 = 0; INSERT INTO f(f) VALUES('optimize'), ('integrity-check')",
    "SELECT rowid, bm25(f), snippet(f, 0, '[', ']', '', 3) FROM f('word1* AND w3') ORDER BY 2, 1 LIMIT 50",
    "CREATE VIRTUAL TABLE r USING rtree(id, x0, x1, y0, y1); INSERT INTO r SELECT id, x, x + 9, k, k + 3 FROM t",
    "DELETE FROM r WHERE id % 3 = 0; SELECT id FROM r WHERE x0 > 5 AND x1 < 900 AND y1 < 200",
    "PRAGMA journal_mode = DELETE; VACUUM; REINDEX",
};

static int print_row(void *unused, int count, char **values, char **names) {
  for (int i = 0; i < count; i++) printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
  return 0;
}

static int is_damaged(void *unused, int count, char **values, char **names) { return strcmp(values[0], "ok"); }

int main(void) {
  const char *const encodings[] = {"PRAGMA encoding = 'UTF-8'", "PRAGMA encoding = 'UTF-16be'"};
  for (int e = 0; e < COUNT(encodings); e++) {
    sqlite3 *db;
    remove("test.db");
    REQUIRE(!sqlite3_open("test.db", &db) && !sqlite3_exec(db, encodings[e], 0, 0, 0));
    for (int i = 0; i < COUNT(WORK); i++) {
      int status = sqlite3_exec(db, WORK[i], print_row, 0, 0);
      if (status) printf("%s: %s\n", WORK[i], sqlite3_errmsg(db));
      REQUIRE(!status);
    }
    REQUIRE(!sqlite3_exec(db, "PRAGMA integrity_check", is_damaged, 0, 0));
    sqlite3_int64 size;
    unsigned char *image = sqlite3_serialize(db, "main", &size, 0);
    report("database", image, size);
    sqlite3_free(image);
    REQUIRE(!sqlite3_close(db));
  }
  remove("test.db");
}
