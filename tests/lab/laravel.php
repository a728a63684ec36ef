<?php

// One racer: a Laravel application that runs the lab's snippets a step at a time.
//
// Usage: php laravel.php POSTGRES_PORT REDIS_PORT
//
// It prints its server process, then reads one JSON request a line. After each SQL statement and
// each attempt at a lock it prints "step" or "denied", and waits for a line. It ends a request with
// "done" and what the snippet returned. The request "work" empties the queue.

use Illuminate\Config\Repository;
use Illuminate\Contracts\Cache\LockTimeoutException;
use Illuminate\Foundation\Application;
use Illuminate\Redis\Events\CommandExecuted;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Facade;
use Illuminate\Support\Facades\Queue;
use Symfony\Component\HttpKernel\Exception\HttpException;

require 'Illuminate/autoload.php';

[, $postgresPort, $redisPort] = $argv;

$app = new Application();
$app->instance('config', new Repository([
    'database' => [
        'default' => 'pgsql',
        'connections' => ['pgsql' => [
            'driver' => 'pgsql',
            'url' => "pgsql://postgres@127.0.0.1:$postgresPort/postgres",
        ]],
        'redis' => ['default' => ['host' => '127.0.0.1', 'port' => (int) $redisPort]],
    ],
    'cache' => ['default' => 'redis', 'stores' => ['redis' => ['driver' => 'redis']]],
    'queue' => ['default' => 'redis', 'connections' => ['redis' => ['driver' => 'redis', 'queue' => 'default']]],
]));
Facade::setFacadeApplication($app);
class_alias(Illuminate\Support\Facades\Cache::class, 'Cache');
class_alias(DB::class, 'DB');
$app->register(Illuminate\Bus\BusServiceProvider::class);
$app->register(Illuminate\Cache\CacheServiceProvider::class);
$app->register(Illuminate\Database\DatabaseServiceProvider::class);
$app->register(Illuminate\Queue\QueueServiceProvider::class);
$app->register(Illuminate\Redis\RedisServiceProvider::class);
$app->boot();

echo DB::selectOne('SELECT pg_backend_pid() AS pid')->pid, "\n";

$racing = false;
$stop = function (string $word) use (&$racing) {
    if ($racing) {
        echo "$word\n";
        fgets(STDIN);
    }
};
DB::listen(fn () => $stop('step'));
$app['redis']->enableEvents();
$app['events']->listen(function (CommandExecuted $command) use ($stop) {
    if ($command->command === 'set') {
        $stop($command->connection->client()->get($command->parameters[0]) === $command->parameters[1] ? 'step' : 'denied');
    }
});

function runSnippet(string $file, array $variables): mixed
{
    extract($variables);
    try {
        return require $file;
    } catch (HttpException | LockTimeoutException) {
        return null;
    } catch (PDOException $error) {
        // A serialization failure or a deadlock is a result. Any other error is a fault.
        return in_array($error->getCode(), ['40001', '40P01'], true) ? null : throw $error;
    }
}

while ($line = fgets(STDIN)) {
    $request = json_decode($line, true);
    $racing = $request !== 'work';
    $returned = null;
    if ($racing) {
        $returned = runSnippet($request['file'], $request['variables']);
    } else {
        while ($job = Queue::pop('sale')) {
            $job->fire();
        }
    }
    echo 'done ', json_encode($returned), "\n";
}
