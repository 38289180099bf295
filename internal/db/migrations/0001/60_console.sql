-- Tokens that stand for an API key in a browser: a session's cookie, or a link that opens a session.
create table passes (
  hash       $NAME primary key,
  kind       $NAME not null,
  key_id     $NAME not null,
  expires_at $INT not null
) $BY_KEY;
