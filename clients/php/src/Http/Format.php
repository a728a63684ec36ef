<?php

declare(strict_types=1);

namespace Sekali\Http;

/** What a route answers when it succeeds. */
enum Format
{
    case Json;
    case Text;
    case File;
    case Nothing;
}
