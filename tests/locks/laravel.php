<?php

// Usage: php laravel.php PORT get|release NAME

use Illuminate\Cache\CacheManager;
use Illuminate\Config\Repository;
use Illuminate\Container\Container;
use Illuminate\Redis\RedisManager;
use Illuminate\Support\Facades\Cache;

require 'Illuminate/autoload.php';

[, $port, $action, $name] = $argv;

$app = new Container();
$app['config'] = new Repository(['cache' => [
    'default' => 'redis',
    'prefix' => 'shop_cache',
    'stores' => ['redis' => ['driver' => 'redis', 'connection' => 'cache']],
]]);
$app['redis'] = new RedisManager($app, 'phpredis', [
    'options' => ['prefix' => 'shop_database_'],
    'cache' => ['host' => '127.0.0.1', 'port' => (int) $port, 'database' => 1],
]);
Cache::swap(new CacheManager($app));

echo json_encode(Cache::lock($name, 600, 'laravel-owner')->$action());
