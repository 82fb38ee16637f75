// The topics share one process and one server, since starting those costs more than the tests do.
import './topics/building.ts'
import './topics/chunks.ts'
import './topics/clock.ts'
import './topics/console.ts'
import './topics/harm.ts'
import './topics/process.ts'
import './topics/referee.ts'
