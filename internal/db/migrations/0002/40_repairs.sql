-- What stockade repair has put right, one row's counters at a time. The id counts from 1 without a gap,
-- so of two repairs that read the same damage only one can go on.
create table repairs (
  id         $INT primary key,
  created_at $INT not null,
  subject    $NAME not null,
  name       $ID not null,
  member_id  $ID not null,
  counters   $TEXT not null, -- a JSON list of each counter's name, and its value before and after
  jumps      $TEXT not null, -- a JSON list of the unrecorded changes in the history that this accounts for
  excess     $INT not null,  -- how much more was given out than there was, or than a limit allowed
  reason     $TEXT not null
) $BY_ID;
