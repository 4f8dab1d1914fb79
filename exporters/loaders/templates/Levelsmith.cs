// Loads Levelsmith's JSON levels. It needs C# 9 and System.Text.Json.
//
//     var level = Levelsmith.Level.Load("levels/town.json");

#nullable enable
#pragma warning disable CS1591 // Not every field has help.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text;
using System.Text.Json;

namespace Levelsmith
{
    /// <summary>sRGB from 0 to 1, not premultiplied.</summary>
    public readonly struct Rgba
    {
        public readonly float R, G, B, A;

        public Rgba(float r, float g, float b, float a = 1) => (R, G, B, A) = (r, g, b, a);
    }

    /// <summary>A level's name and an entity's id.</summary>
    public sealed class Link
    {
        public Link(string level, string entity) => (Level, Entity) = (level, entity);

        public string Level { get; }
        public string Entity { get; }
    }

    //@ types

    public abstract class Entity
    {
        public string Id { get; set; } = "";
        public string Name { get; set; } = "";

        /// <summary>As the project file spells it.</summary>
        public string Kind { get; set; } = "";

        /// <summary>An id. The transform is in world space all the same.</summary>
        public string? Parent { get; set; }

        public Vector3 Position { get; set; }
        public Quaternion Rotation { get; set; } = Quaternion.Identity;
        public Vector3 Scale { get; set; } = Vector3.One;
        public List<string> Tags { get; set; } = new();
        public Components Components { get; set; } = new();
        //@ entity_keys

        public Matrix4x4 Matrix =>
            Matrix4x4.CreateScale(Scale)
            * Matrix4x4.CreateFromQuaternion(Rotation == default ? Quaternion.Identity : Quaternion.Normalize(Rotation))
            * Matrix4x4.CreateTranslation(Position);

        /// <summary>Takes an offset in the entity's own axes to a point in the world.</summary>
        public Vector3 ToWorld(Vector3 offset) => Vector3.Transform(offset, Matrix);
    }

    /// <summary>An entity of one kind: <c>if (entity is Entity&lt;Door&gt; door)</c>.</summary>
    public sealed class Entity<TFields> : Entity
    {
        public Entity(TFields fields) => Fields = fields;

        public TFields Fields { get; set; }
    }

    public readonly struct Tile
    {
        public readonly TileType Type;

        /// <summary>Quarter turns, anticlockwise from above.</summary>
        public readonly int Turns;

        /// <summary>0 to 5: single, end, straight, corner, T, crossing.</summary>
        public readonly int Piece;

        public readonly int Variant;

        public Tile(TileType type, int turns, int piece, int variant) =>
            (Type, Turns, Piece, Variant) = (type, turns, piece, variant);
    }

    /// <summary>What one call of <see cref="Level.ApplyLive"/> did.</summary>
    public sealed class Changes
    {
        /// <summary>The ids of those that were set or removed.</summary>
        public HashSet<string> Entities { get; } = new();

        public bool Settings { get; internal set; }
        public bool Layers { get; internal set; }

        /// <summary>Why a line was skipped.</summary>
        public string? Error { get; internal set; }
    }

    /// <summary>Its message names the file and the cause.</summary>
    public sealed class LevelException : Exception
    {
        public LevelException(string message, Exception? cause = null) : base(message, cause) { }
    }

    public sealed partial class Level
    {
        private const int Version = 1;

        private string liveHeader = "";
        private long liveOffset;

        private Level(string text, string file)
        {
            var json = ReadJson(text, file);
            CheckVersion(json["levelsmith"].Exists ? json["levelsmith"] : json["levelsmith_prefab"]);
            Name = Path.GetFileNameWithoutExtension(file);
            json.Take("id", item => Id = item.AsText());
            json.Take("name", item => Name = item.AsText());
            json.Take("space", item => Space = Readers.ReadSpace(item));
            json.Take("settings", item => Settings = Readers.ReadSettings(item));
            foreach (var entity in json["entities"].Items())
                SetEntity(entity, mayReplace: false);
            foreach (var source in json["layers"].Items())
            {
                var layer = new Layer().Describe(source, Settings);
                layer.Paint(source["origin"], source);
                layer.SetEdges(source["edges"]);
                Layers.Add(layer);
            }
        }

        public string Id { get; private set; } = "";
        public string Name { get; private set; }
        public Space Space { get; private set; } = new();
        public Settings Settings { get; private set; } = new();

        /// <summary>By id. Those of a kind that the project doesn't have are left out.</summary>
        public Dictionary<string, Entity> Entities { get; } = new();

        public List<Layer> Layers { get; private set; } = new();

        /// <summary>Names the last kind or enum value that was passed over, because this loader lacks it.</summary>
        public string? Warning { get; private set; }

        /// <exception cref="LevelException">The level can't be read.</exception>
        public static Level Load(string path)
        {
            try
            {
                return Parse(File.ReadAllText(path), path);
            }
            catch (Exception error) when (IsAboutFiles(error))
            {
                throw new LevelException($"{path}: {error.Message}", error);
            }
        }

        /// <exception cref="LevelException">The level can't be read.</exception>
        public static Level Parse(string text, string file) => new(text, file);

        public IEnumerable<Entity<TFields>> OfKind<TFields>() => Entities.Values.OfType<Entity<TFields>>();

        public Entity? Find(string? id) => id != null && Entities.TryGetValue(id, out var entity) ? entity : null;

        /// <summary>Null if the link is not set, or doesn't lead to an entity of this level.</summary>
        public Entity? Resolve(Link? link) => link?.Level == Name || link?.Level == "." ? Find(link?.Entity) : null;

        /// <summary>The tile above or below a point.</summary>
        public Tile? TileAt(Layer layer, Vector3 point)
        {
            float second = Space.Up == UpAxis.Y ? point.Z : point.Y;
            return layer.GetTile((int)Math.Floor(point.X / layer.TileSize), (int)Math.Floor(second / layer.TileSize));
        }

        /// <summary>Call it each frame to follow the editor.</summary>
        /// <param name="project">The folder of levelsmith.toml.</param>
        public Changes ApplyLive(string project)
        {
            var changes = new Changes();
            string path = LivePath(project, Name + ".jsonl");
            if (!File.Exists(path))
                return changes;
            try
            {
                // The editor must be able to write meanwhile, and a buffer could hide what it wrote.
                var sharing = FileShare.ReadWrite | FileShare.Delete;
                using var file = new FileStream(path, FileMode.Open, FileAccess.Read, sharing, bufferSize: 1);
                if (Follow(file, changes))
                    Follow(file, changes);
            }
            catch (Exception error) when (error is LevelException || IsAboutFiles(error))
            {
                changes.Error = error.Message;
            }
            return changes;
        }

        /// <summary>Tells the editor where the player's feet are.</summary>
        public void ReportPlayer(string project, Vector3 position, Quaternion rotation)
        {
            if (!Directory.Exists(LivePath(project, "")))
                return;
            var (p, r) = (position, rotation);
            string pose = FormattableString.Invariant($"\"position\":[{p.X},{p.Y},{p.Z}],\"rotation\":[{r.X},{r.Y},{r.Z},{r.W}]");
            try
            {
                File.WriteAllText(LivePath(project, "player.json"), $"{{\"level\":\"{JsonEncodedText.Encode(Name)}\",{pose}}}");
            }
            catch (Exception error) when (IsAboutFiles(error))
            {
                // The editor is reading it. The next report will do.
            }
        }

        private Json ReadJson(string text, string file) => Json.Parse(text, file, warning => Warning = warning);

        private static string LivePath(string project, string name) => Path.Combine(project, ".levelsmith", "live", name);

        private static bool IsAboutFiles(Exception error) => error is IOException or UnauthorizedAccessException;

        private static void CheckVersion(Json json)
        {
            if (!json.IsNumber)
                throw json.About("").Error("this is not a file of Levelsmith's");
            if (json.AsFloat() > Version)
                throw json.About("").Error("its version is newer than this loader reads. Generate the loader again");
        }

        /// <summary>Returns true if the file turned out to have been started afresh, and is to be read again.</summary>
        private bool Follow(FileStream file, Changes changes)
        {
            byte[] fresh = ReadBytes(file, liveOffset, file.Length - liveOffset);
            // Read last: if it is still the same, what was just read belongs to it.
            byte[] start = ReadBytes(file, 0, 128);
            int headerLength = Array.IndexOf(start, (byte)'\n') + 1;
            if (headerLength == 0)
                return false;
            string header = Encoding.UTF8.GetString(start, 0, headerLength);
            if (header != liveHeader)
            {
                CheckVersion(ReadJson(header, file.Name)["levelsmith_live"]);
                (liveHeader, liveOffset) = (header, headerLength);
                return true;
            }
            for (int from = 0, end; (end = Array.IndexOf(fresh, (byte)'\n', from)) >= 0; from = end + 1)
            {
                liveOffset += end + 1 - from;
                try
                {
                    Apply(ReadJson(Encoding.UTF8.GetString(fresh, from, end - from), file.Name), changes);
                }
                catch (LevelException error)
                {
                    changes.Error = error.Message;
                }
            }
            return false;
        }

        /// <summary>What the file doesn't have stays 0.</summary>
        private static byte[] ReadBytes(FileStream file, long offset, long count)
        {
            var bytes = new byte[Math.Max(count, 0)];
            file.Position = offset;
            for (int filled = 0, read; (read = file.Read(bytes, filled, bytes.Length - filled)) > 0;)
                filled += read;
            return bytes;
        }

        private void Apply(Json json, Changes changes)
        {
            switch (json["op"].AsText())
            {
                case "set":
                    changes.Entities.Add(SetEntity(json["entity"], mayReplace: true));
                    break;
                case "remove":
                    Entities.Remove(json["id"].AsText());
                    changes.Entities.Add(json["id"].AsText());
                    break;
                case "settings":
                    Settings = Readers.ReadSettings(json["settings"]);
                    changes.Settings = true;
                    break;
                case "layers":
                    Layers = json["layers"].Items()
                        .Select((source, index) => (Layers.ElementAtOrDefault(index) ?? new Layer()).Describe(source, Settings))
                        .ToList();
                    changes.Layers = true;
                    break;
                case "tiles":
                    Layers[json["layer"].Within(0, Layers.Count - 1)].Paint(json["origin"], json["grids"]);
                    changes.Layers = true;
                    break;
                case "edges":
                    Layers[json["layer"].Within(0, Layers.Count - 1)].SetEdges(json["edges"]);
                    changes.Layers = true;
                    break;
            }
        }

        private string SetEntity(Json source, bool mayReplace)
        {
            string id = source["id"].AsText(), name = source["name"].Exists ? source["name"].AsText() : id;
            var json = source.About($"entity \"{name}\"");
            if (!mayReplace && Entities.ContainsKey(id))
                throw json.Error("another has the same id");
            string kind = json["kind"].AsText();
            if (Readers.NewEntity(kind, json["fields"]) is not Entity entity)
            {
                json["kind"].WarnOfUnknown();
                Entities.Remove(id);
                return id;
            }
            (entity.Id, entity.Name, entity.Kind) = (id, name, kind);
            entity.Position = json["position"].AsVec3();
            json.Take("parent", item => entity.Parent = item.AsText());
            json.Take("rotation", item => entity.Rotation = item.AsQuaternion());
            json.Take("scale", item => entity.Scale = item.AsVec3());
            json.Take("tags", item => entity.Tags = item.AsList(tag => tag.AsText()));
            json.Take("components", item => entity.Components = Readers.ReadComponents(item));
            //@ entity_readers
            Entities[id] = entity;
            return id;
        }
    }

    public sealed partial class Layer
    {
        private const int FarthestCell = 1_000_000, MostCells = 2048 * 2048, Straight = 2;

        // The numbers that a layer has for each cell.
        private static readonly (string Key, int Highest)[] Grids =
            { ("rows", FarthestCell), ("turns", 3), ("pieces", 5), ("variants", 255) };

        private readonly Dictionary<(int I, int J, int Axis), (int Number, int Turns, int Variant)> walls = new();
        private int[] cells = Array.Empty<int>();

        public string Name { get; private set; } = "";
        public float Height { get; private set; }

        /// <summary>The side of a cell.</summary>
        public float TileSize { get; private set; }

        public List<TileType> Palette { get; private set; } = new();
        public bool Visible { get; private set; }

        /// <summary>Every filled cell is within this rectangle.</summary>
        public (int I, int J, int Width, int Depth) Bounds { get; private set; }

        /// <summary>
        /// Those that have a wall. An edge starts at the lowest corner of cell (i, j), and runs along i (axis 0) or j.
        /// </summary>
        public IEnumerable<(int I, int J, int Axis)> Edges => walls.Keys;

        /// <summary>Goes up with each live change to this layer.</summary>
        public int Revision { get; private set; }

        public Tile? GetTile(int i, int j)
        {
            if (i < Bounds.I || i >= Bounds.I + Bounds.Width || j < Bounds.J || j >= Bounds.J + Bounds.Depth)
                return null;
            int at = IndexOf(i, j);
            return TileOf(cells[at], cells[at + 1], cells[at + 2], cells[at + 3]);
        }

        public Tile? GetEdge(int i, int j, int axis) =>
            walls.TryGetValue((i, j, axis), out var wall) ? TileOf(wall.Number, wall.Turns, Straight, wall.Variant) : null;

        internal Layer Describe(Json json, Settings settings)
        {
            Name = json["name"].Exists ? json["name"].AsText() : "layer";
            Height = json["height"].Exists ? json["height"].AsFloat() : 0;
            TileSize = json["tile"].Exists ? json["tile"].AsFloat() : settings.Grid.Tile;
            Palette = json["palette"].AsList(Readers.ReadTileType);
            Visible = !json["visible"].Exists || json["visible"].AsBool();
            Revision++;
            return this;
        }

        internal void Paint(Json origin, Json json)
        {
            var first = origin.Exists ? origin.AsList(part => part.Within(-FarthestCell, FarthestCell)) : new() { 0, 0 };
            if (first.Count != 2)
                throw origin.IsNot("two whole numbers");
            var grids = Grids
                .Select(grid => json[grid.Key].AsList(row => row.AsList(number => number.Within(0, grid.Highest))))
                .ToList();
            int width = grids.SelectMany(grid => grid).Select(row => row.Count).DefaultIfEmpty().Max();
            int depth = grids.Max(grid => grid.Count);
            if (width == 0)
                return;
            Reach(json, first[0], first[1], first[0] + width, first[1] + depth);
            for (int row = 0; row < depth; row++)
            {
                int at = IndexOf(first[0], first[1] + row);
                for (int column = 0; column < width; column++)
                    foreach (var grid in grids)
                        cells[at++] = row < grid.Count && column < grid[row].Count ? grid[row][column] : 0;
            }
            Revision++;
        }

        internal void SetEdges(Json json)
        {
            foreach (var row in json.Items())
            {
                var parts = row.AsList(part => part);
                if (parts.Count != 6)
                    throw row.IsNot("six whole numbers");
                int i = parts[0].Within(-FarthestCell, FarthestCell), j = parts[1].Within(-FarthestCell, FarthestCell);
                int axis = parts[2].Within(0, 1), number = parts[3].Within(0, FarthestCell);
                if (number == 0)
                    walls.Remove((i, j, axis));
                else
                    walls[(i, j, axis)] = (number, parts[4].Within(0, 3), parts[5].Within(0, 255));
            }
            Revision++;
        }

        private Tile? TileOf(int number, int turns, int piece, int variant) =>
            number > 0 && number <= Palette.Count ? new Tile(Palette[number - 1], turns, piece, variant) : null;

        private int IndexOf(int i, int j) => ((j - Bounds.J) * Bounds.Width + i - Bounds.I) * Grids.Length;

        /// <summary>Grows to reach the cells from (i, j) up to (endI, endJ).</summary>
        private void Reach(Json json, int i, int j, int endI, int endJ)
        {
            var (old, oldCells) = (Bounds, cells);
            if (old.Width > 0)
            {
                (i, j) = (Math.Min(i, old.I), Math.Min(j, old.J));
                (endI, endJ) = (Math.Max(endI, old.I + old.Width), Math.Max(endJ, old.J + old.Depth));
            }
            var (width, depth) = (endI - i, endJ - j);
            if (width == old.Width && depth == old.Depth)
                return;
            if ((long)width * depth > MostCells)
                throw json.Error("it has too many cells");
            Bounds = (i, j, width, depth);
            cells = new int[width * depth * Grids.Length];
            int length = old.Width * Grids.Length;
            for (int row = 0; row < old.Depth; row++)
                Array.Copy(oldCells, row * length, cells, IndexOf(old.I, old.J + row), length);
        }
    }

    /// <summary>Each value's name, as the project file spells it.</summary>
    public static class EnumNames
    {
        //@ names
    }

    internal static class Readers
    {
        internal static Entity? NewEntity(string kind, Json fields) => kind switch
        {
            //@ kinds
            _ => null,
        };

        //@ readers
    }

    /// <summary>A value that knows where it is, so that an error can say so. An absent map or list is empty.</summary>
    internal sealed class Json
    {
        private readonly JsonElement value;
        private readonly (string Name, Action<string> Warn) file;
        private readonly string subject;
        private readonly Json? parent;
        private readonly object? key;

        private Json(JsonElement value, (string, Action<string>) file, string subject, Json? parent = null, object? key = null) =>
            (this.value, this.file, this.subject, this.parent, this.key) = (value, file, subject, parent, key);

        public bool Exists => value.ValueKind is not (JsonValueKind.Undefined or JsonValueKind.Null);

        public bool IsNumber => value.ValueKind == JsonValueKind.Number;

        private string Way => parent?.parent == null ? $"{key}" : $"{parent.Way}.{key}";

        public Json this[string name]
        {
            get
            {
                if (Exists && value.ValueKind != JsonValueKind.Object)
                    throw IsNot("a map");
                return new(Exists && value.TryGetProperty(name, out var found) ? found : default, file, subject, this, name);
            }
        }

        /// <summary>A level that was edited by hand may have comments and trailing commas.</summary>
        public static Json Parse(string text, string file, Action<string> warn)
        {
            var options = new JsonDocumentOptions { CommentHandling = JsonCommentHandling.Skip, AllowTrailingCommas = true };
            try
            {
                using var document = JsonDocument.Parse(text.TrimStart('\uFEFF'), options);
                return new(document.RootElement.Clone(), (file, warn), "");
            }
            catch (JsonException error)
            {
                throw new LevelException($"{file}: this is not JSON, at line {error.LineNumber + 1}", error);
            }
        }

        /// <summary>Has errors name a subject in place of the way to it.</summary>
        public Json About(string name) => new(value, file, name);

        public LevelException Error(string cause) =>
            new(string.Join(": ", new[] { file.Name, subject, Way, cause }.Where(part => part != "")));

        public LevelException IsNot(string wanted) =>
            Error(Exists ? $"{string.Concat(value.GetRawText().Take(60))} is not {wanted}" : "it is missing");

        public void WarnOfUnknown() => file.Warn(IsNot("known to this loader").Message);

        /// <summary>Does nothing if the key is absent or null.</summary>
        public void Take(string name, Action<Json> use)
        {
            if (this[name] is { Exists: true } item)
                use(item);
        }

        public IEnumerable<Json> Items() => value.ValueKind switch
        {
            JsonValueKind.Array => value.EnumerateArray().Select((item, index) => new Json(item, file, subject, this, index)),
            _ => Exists ? throw IsNot("a list") : Enumerable.Empty<Json>(),
        };

        public List<T> AsList<T>(Func<Json, T> read) => Items().Select(read).ToList();

        public bool AsBool() =>
            value.ValueKind is JsonValueKind.True or JsonValueKind.False ? value.GetBoolean() : throw IsNot("true or false");

        public long AsInt()
        {
            if (IsNumber && value.TryGetInt64(out long whole))
                return whole;
            if (IsNumber && value.TryGetDouble(out double number) && Math.Abs(number) < 9e18 && number % 1 == 0)
                return (long)number;
            throw IsNot("a whole number");
        }

        public int Within(int low, int high) =>
            AsInt() is var number && number >= low && number <= high ? (int)number : throw IsNot("within its range");

        public float AsFloat() => IsNumber && value.TryGetSingle(out float number) ? number : throw IsNot("a number");

        public string AsText()
        {
            try
            {
                return value.GetString() ?? throw IsNot("text");
            }
            catch (InvalidOperationException)
            {
                throw IsNot("text");
            }
        }

        /// <summary>Null for a name that isn't among them.</summary>
        public int? OneOf(string[] names)
        {
            if (Array.IndexOf(names, AsText()) is >= 0 and var index)
                return index;
            WarnOfUnknown();
            return null;
        }

        public List<int> SomeOf(string[] names) => Items().Select(item => item.OneOf(names)).OfType<int>().ToList();

        public Vector2 AsVec2() => AsFloats(2, "two numbers", parts => new Vector2(parts[0], parts[1]));

        public Vector3 AsVec3() => AsFloats(3, "three numbers", parts => new Vector3(parts[0], parts[1], parts[2]));

        public Vector4 AsVec4() => AsFloats(4, "four numbers", parts => new Vector4(parts[0], parts[1], parts[2], parts[3]));

        public Quaternion AsQuaternion()
        {
            var parts = AsVec4();
            return new(parts.X, parts.Y, parts.Z, parts.W);
        }

        public Vector3 AsScale() => IsNumber ? new(AsFloat()) : AsVec3();

        public Rgba AsColor()
        {
            var parts = Items().Count() == 4 ? AsVec4() : new(AsVec3(), 1);
            return new(parts.X, parts.Y, parts.Z, parts.W);
        }

        public Link? AsLink() => Exists ? new(this["level"].AsText(), this["entity"].AsText()) : null;

        private T AsFloats<T>(int count, string wanted, Func<List<float>, T> make) =>
            value.ValueKind == JsonValueKind.Array && value.GetArrayLength() == count
                ? make(AsList(part => part.AsFloat()))
                : throw IsNot(wanted);
    }
}
