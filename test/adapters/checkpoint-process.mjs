// Moves a file's log into it again and again, as any writer does after a commit that finds the log long.
import Libsql from 'libsql';

const connection = new Libsql(process.argv[2], { timeout: 30_000 });
const checkpoints = 'PRAGMA wal_checkpoint(PASSIVE);'.repeat(10_000);
setInterval(() => connection.exec(checkpoints), 0);
process.on('disconnect', () => process.exit());
process.send('ready');
